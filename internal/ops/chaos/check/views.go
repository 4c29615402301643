package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

var hashtag = regexp.MustCompile(`#\w+`)

// A Getter reads a path as a user, once the read models have reached the ends of the logs. It
// returns the items of all pages. A response that is no list is one item.
type Getter func(ctx context.Context, user, path string) ([]json.RawMessage, error)

// A view is a path with the items that it should show.
type view struct {
	user, path string
	want       []item
	unordered  bool
}

// An item has the fields of all that the API lists. A view is compared as text, item by item.
type item struct {
	UserID        string   `json:"userId,omitempty"`
	UUID          string   `json:"uuid,omitempty"`
	Name          string   `json:"name,omitempty"`
	Bio           string   `json:"bio,omitempty"`
	Friends       []string `json:"friends,omitempty"`
	FollowerCount int      `json:"followerCount,omitempty"`
	Message       string   `json:"message,omitempty"`
	Likes         int      `json:"likes,omitempty"`
	Liked         bool     `json:"liked,omitempty"`
	ID            int64    `json:"id,omitempty"`
	Kind          string   `json:"kind,omitempty"`
	ActorID       string   `json:"actorId,omitempty"`
	Read          bool     `json:"read,omitempty"`

	ReplyTo    history.Ref       `json:"replyTo,omitzero"`
	Replies    int               `json:"replies,omitempty"`
	Reposts    int               `json:"reposts,omitempty"`
	Reposted   bool              `json:"reposted,omitempty"`
	RepostedBy []string          `json:"repostedBy,omitempty"`
	Media      []history.Picture `json:"media,omitempty"`
}

func (i item) String() string {
	i.Friends, i.RepostedBy = slices.Sorted(slices.Values(i.Friends)), slices.Sorted(slices.Values(i.RepostedBy))
	content, _ := json.Marshal(i) // It has only strings and numbers.
	return string(content)
}

// ReadModels compares all that the API shows of the run's users with a fold of the logs.
func ReadModels(ctx context.Context, h *history.History, logs []history.Log, search bool, get Getter) Result {
	r := Result{Name: "read-models", Claim: "profiles, counts, likers, followers, feeds, replies, blocks, mutes, notifications and search equal a fold of the logs", Unit: "views"}
	w := fold(logs)
	views := append(w.views(h.Users), w.conversations(h.Users)...)
	if search {
		views = append(views, w.searches(h.Own())...)
	}
	var mu sync.Mutex
	var all errgroup.Group
	all.SetLimit(4)
	for _, v := range views {
		all.Go(func() error {
			raw, err := get(ctx, v.user, v.path)
			mu.Lock()
			defer mu.Unlock()
			if r.Checked++; err != nil {
				r.Fail(nil, "%v", err)
			} else if mismatch, how := v.compare(decodeItems(raw)); how != "" {
				r.Fail(lastWrite(h, v.path, mismatch), "GET %s %s", v.path, how)
			}
			return nil
		})
	}
	_ = all.Wait()
	return r
}

func (w *world) views(users []string) (views []view) {
	for _, user := range users {
		p, followers := w.profiles[user], w.followers(user)
		profile := item{UserID: user, Name: p.Name, Bio: p.Bio, Friends: slices.Collect(maps.Keys(w.friends[user])), FollowerCount: len(followers)}
		views = append(views,
			view{user: user, path: "/api/users/" + user, want: []item{profile}},
			view{user: user, path: "/api/users/" + user + "/followers", want: idItems(followers)},
			view{user: user, path: "/api/chirps/" + user + "?limit=200", want: w.chirpItems(user, false, func(d history.Data) bool { return d.UserID == user })},
			view{user: user, path: "/api/activity/" + user + "/feed?limit=200", want: w.chirpItems(user, true, func(d history.Data) bool { return w.feeds(user, d.UserID) })},
			view{user: user, path: "/api/activity/" + user + "/notifications?limit=200", want: w.inboxItems(user)})
	}
	for _, chirp := range slices.Sorted(maps.Keys(w.likers)) {
		if author, _, _ := strings.Cut(chirp, "/"); slices.Contains(users, author) {
			likers := slices.DeleteFunc(slices.Sorted(maps.Keys(w.likers[chirp])), func(liker string) bool { return !w.sees(author, liker) })
			views = append(views, view{user: author, path: "/api/chirps/" + chirp + "/likes", want: idItems(likers)})
		}
	}
	return views
}

// searches asks for each of the run's hashtags. Each instance has an index of its own, and the gateway
// spreads so many questions over them all.
func (w *world) searches(own map[string]bool) (views []view) {
	found, last, tied := map[string][]item{}, map[string]time.Time{}, map[string]bool{}
	for user := range own {
		if !w.sees("", user) {
			found["#"+user] = nil // A leaver's chirps have that hashtag.
		}
	}
	for _, key := range w.newest(func(d history.Data) bool {
		return own[d.UserID] && has(w.profiles, d.UserID) && w.sees("", d.UserID)
	}) {
		author, uuid, _ := strings.Cut(key, "/")
		d := w.chirps[key]
		tag := hashtag.FindString(d.Message)
		tied[tag], last[tag] = tied[tag] || d.Timestamp.Equal(last[tag]), d.Timestamp // Search doesn't order ties as a feed does.
		found[tag] = append(found[tag], item{UserID: author, UUID: uuid, Message: d.Message, Name: w.profiles[author].Name, ReplyTo: d.ReplyTo, Media: d.Media})
	}
	for _, tag := range slices.Sorted(maps.Keys(found)) {
		views = append(views, view{path: "/api/search/chirps?limit=200&q=" + url.QueryEscape(tag), want: found[tag], unordered: tied[tag]})
	}
	return views
}

func idItems(ids []string) (items []item) {
	for _, id := range ids {
		items = append(items, item{UserID: id})
	}
	return items
}

func (w *world) chirpItems(reader string, named bool, test func(history.Data) bool) (items []item) {
	for _, key := range w.newest(test) {
		items = append(items, w.chirpItem(reader, named, key))
	}
	return items
}

func (w *world) chirpItem(reader string, named bool, key string) item {
	author, uuid, _ := strings.Cut(key, "/")
	d := w.chirps[key]
	chirp := item{
		UserID: author, UUID: uuid, Message: d.Message, ReplyTo: d.ReplyTo, Media: d.Media, Replies: len(w.replies[key]),
		Likes: len(w.likers[key]), Liked: w.likers[key][reader], Reposts: len(w.reposters[key]), Reposted: w.reposters[key][reader],
	}
	if named {
		chirp.Name = cmp.Or(w.profiles[author].Name, author) // A restore may keep a follow, and lose the sign-up.
	}
	return chirp
}

func (w *world) inboxItems(user string) (items []item) {
	for _, n := range slices.Backward(w.inboxes[user]) {
		tooEarly := n.Kind == "mention" && w.chirps[n.Chirp].Timestamp.Before(w.joined[user]) // by two clocks, which may differ
		if (has(w.chirps, n.Chirp) || n.Chirp == "") && w.hears(user, n.ActorID) && !tooEarly {
			items = append(items, item{ID: n.ID, Kind: n.Kind, ActorID: n.ActorID, Read: n.ID <= w.read[user]})
		}
	}
	return items
}

func decodeItems(raw []json.RawMessage) []item {
	items := make([]item, len(raw))
	for i := range raw {
		if json.Unmarshal(raw[i], &items[i].UserID) != nil {
			_ = json.Unmarshal(raw[i], &items[i]) // What can't be decoded differs from what is wanted.
		}
	}
	return items
}

// compare returns the first item that is out of place, and how.
func (v view) compare(got []item) (mismatch item, how string) {
	i, want := 0, v.want
	if v.unordered {
		byText := func(a, b item) int { return strings.Compare(a.UserID+a.UUID, b.UserID+b.UUID) }
		got, want = slices.SortedFunc(slices.Values(got), byText), slices.SortedFunc(slices.Values(want), byText)
	}
	for i < len(got) && i < len(want) && got[i].String() == want[i].String() {
		i++
	}
	switch {
	case len(got) < len(want):
		return want[i], fmt.Sprintf("lacks %s", want[i])
	case len(got) > len(want):
		return got[i], fmt.Sprintf("should not have %s", got[i])
	case i < len(got):
		return want[i], fmt.Sprintf("has %s and should have %s", got[i], want[i])
	}
	return item{}, ""
}

// lastWrite returns the last one that bears on an item of a view.
func lastWrite(h *history.History, path string, mismatch item) *history.Op {
	for _, op := range slices.Backward(h.Ops) {
		result, subject := op.Result(), op.Target
		if op.Kind == history.Post {
			subject = op.User + "/" + result.Response.UUID
		}
		switch {
		case op.Key == "" || result.Outcome != history.Done || subject == "":
		case mismatch.UUID != "" && subject == mismatch.UserID+"/"+mismatch.UUID,
			mismatch.UUID == "" && path == "/api/users/"+subject,
			mismatch.UUID == "" && op.User == mismatch.UserID && strings.Contains(path, "/"+subject+"/"):
			return op
		}
	}
	return nil
}
