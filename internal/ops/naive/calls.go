package naive

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/activity"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/like"
)

type user struct {
	Name    string
	Friends []string
}

// Permit makes like ask friend whether the liker follows the author.
func (c Calls) Permit(own like.Permit) like.Permit {
	return func(r *http.Request, liker, author string) error {
		if !isOn() {
			return own(r, liker, author)
		}
		var u user
		if _, err := c.get(r.Context(), "friend", "/api/users/"+liker, &u); err != nil {
			return err
		}
		if liker != author && !slices.Contains(u.Friends, author) {
			return problem.New(problem.FriendTokenInvalid, "only followers of %s may like this chirp", author)
		}
		return nil
	}
}

// Fill makes chirp ask like who likes each chirp. All that it keeps of its own result is likesOffset.
func (c Calls) Fill(own chirp.Fill) chirp.Fill {
	return func(ctx context.Context, reader string, chirps []timeline.Chirp) error {
		if err := own(ctx, reader, chirps); err != nil || !isOn() {
			return err
		}
		return each(ctx, len(chirps), func(ctx context.Context, i int) (err error) {
			one, liked := &chirps[i], false
			one.Likes = 0
			for path := "/api/chirps/" + one.UserID + "/" + one.UUID + "/likes"; path != "" && err == nil; {
				var likers []string
				path, err = c.get(ctx, "like", path, &likers)
				one.Likes, liked = one.Likes+len(likers), liked || slices.Contains(likers, reader)
			}
			if reader != "" {
				one.Liked = &liked
			}
			return err
		})
	}
}

// Feed makes activity ask friend whom the user follows and has not muted, and what they are called. It asks
// chirp what each of them has posted.
func (c Calls) Feed(own activity.Feed) activity.Feed {
	return func(ctx context.Context, id string, page eventstore.Range) ([]timeline.Chirp, string, error) {
		if !isOn() {
			return own(ctx, id, page)
		}
		authors, err := c.authors(ctx, id)
		if err != nil {
			return nil, "", err
		}
		timelines := make([][]timeline.Chirp, len(authors))
		var more atomic.Bool
		err = each(ctx, len(authors), func(ctx context.Context, i int) error {
			var author user
			if _, err := c.get(ctx, "friend", "/api/users/"+authors[i], &author); err != nil {
				return err
			}
			next, err := c.get(ctx, "chirp", kit.NextPage("/api/chirps/"+authors[i], page.Before, page.Limit), &timelines[i])
			more.CompareAndSwap(false, next != "")
			for j := range timelines[i] {
				timelines[i][j].Name = cmp.Or(author.Name, authors[i])
			}
			return err
		})
		feed := slices.Concat(timelines...)
		if err != nil || len(feed) == 0 {
			return nil, "", err
		}
		slices.SortFunc(feed, func(a, b timeline.Chirp) int { return strings.Compare(b.Place(), a.Place()) })
		if len(feed) > page.Limit || more.Load() {
			return feed[:page.Limit], feed[page.Limit-1].Place(), nil
		}
		return feed, "", nil
	}
}

// authors returns those whose chirps are in a user's feed.
func (c Calls) authors(ctx context.Context, id string) ([]string, error) {
	var self user
	_, err := c.get(ctx, "friend", "/api/users/"+id, &self)
	for path := "/api/users/" + id + "/mutes"; path != "" && err == nil; {
		var muted []string
		path, err = c.get(ctx, "friend", path, &muted)
		self.Friends = slices.DeleteFunc(self.Friends, func(friend string) bool { return slices.Contains(muted, friend) })
	}
	return append(self.Friends, id), err
}
