package check

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// A pair is two users, in either order.
type pair [2]string

func pairOf(a, b string) pair { return pair{min(a, b), max(a, b)} }

// foesOf returns those of whom one has ever tried to block the other. Each service hears of a block in its own
// time, so between them it is not known which request met one.
func foesOf(h *history.History) map[pair]bool {
	foes := map[pair]bool{}
	for _, op := range h.Ops {
		if op.Kind == history.Block {
			foes[pairOf(op.User, op.Target)] = true
		}
	}
	return foes
}

func isReplyTo(parent, user string) bool { return strings.HasPrefix(parent, user+"/") }

// isByBlock reports whether an event ends a follow after one of some blocks.
func isByBlock(e history.Event, blocks []history.Event, skew time.Duration) bool {
	return e.Type == "FriendRemoved" && slices.ContainsFunc(blocks, func(block history.Event) bool {
		return pairOf(block.Data.UserID, block.Data.OtherID) == pairOf(e.Data.UserID, e.Data.FriendID) && block.Time.Sub(e.Time) <= skew
	})
}

// Blocks checks the rule that spans two users' entities, once its reactor has caught up.
func Blocks(h *history.History, logs []history.Log) Result {
	r := Result{Name: "blocks", Claim: "in the end nobody follows across a block", Unit: "follows"}
	w := fold(logs)
	for _, user := range h.Users {
		for friend := range w.friends[user] {
			if r.Checked++; w.blocks[user][friend] || w.blocks[friend][user] {
				r.Fail(nil, "%s follows %s, and one has blocked the other", user, friend)
			}
		}
	}
	return r
}

func (w *world) sees(reader, user string) bool {
	return w.state(user) == "active" && !w.blocks[reader][user] && !w.blocks[user][reader]
}

func (w *world) hears(reader, user string) bool {
	return w.sees(reader, user) && !w.mutes[reader][user]
}

// feeds reports whether what a user posts and reposts goes into a reader's feed.
func (w *world) feeds(reader, user string) bool {
	return (user == reader || w.friends[reader][user]) && w.hears(reader, user)
}

// conversations has each user's blocks, mutes and feed with reposts, and the replies to their chirps.
func (w *world) conversations(users []string) (views []view) {
	for _, user := range users {
		views = append(views,
			view{user: user, path: "/api/users/" + user + "/blocks", want: idItems(slices.Sorted(maps.Keys(w.blocks[user])))},
			view{user: user, path: "/api/users/" + user + "/mutes", want: idItems(slices.Sorted(maps.Keys(w.mutes[user])))},
			view{user: user, path: "/api/activity/" + user + "/feed?limit=200&include=reposts", want: w.withReposts(user), unordered: true})
	}
	for _, parent := range slices.Sorted(maps.Keys(w.replies)) {
		if author, _, _ := strings.Cut(parent, "/"); slices.Contains(users, author) && len(ofType(w.histories[parent], "ChirpPosted")) > 0 {
			replies := w.chirpItems(author, false, func(d history.Data) bool { return d.ReplyTo.Key() == parent && w.sees(author, d.UserID) })
			slices.Reverse(replies)
			views = append(views, view{user: author, path: "/api/chirps/" + parent + "/replies?limit=200", want: replies})
		}
	}
	return views
}

// withReposts has each chirp once, however many friends repost it.
func (w *world) withReposts(reader string) (items []item) {
	for key, d := range w.chirps {
		chirp := w.chirpItem(reader, true, key)
		chirp.RepostedBy = slices.DeleteFunc(slices.Collect(maps.Keys(w.reposters[key])), func(user string) bool { return !w.feeds(reader, user) })
		if w.feeds(reader, d.UserID) || len(chirp.RepostedBy) > 0 && w.hears(reader, d.UserID) {
			items = append(items, chirp)
		}
	}
	return items
}
