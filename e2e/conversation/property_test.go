package conversation_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
)

var seeds = flag.Uint64("seeds", 3, "how many random histories to try")

func TestEveryFeedThreadAndCountEqualsASimpleModel(t *testing.T) {
	testenv.Slow(t)
	const steps, stepsBetweenChecks = 200, 25
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{
				scene: newScene(t), random: rand.New(rand.NewPCG(seed, 0)),
				users: []string{"wren", "finch", "robin", "owl", "crow", "lark", "swift"},
				m:     &model{follows: map[pair]bool{}, blocks: map[pair]bool{}, mutes: map[pair]bool{}, hidden: map[string]bool{}},
			}
			h.toggleSomeFollows()
			for h.m.now < steps && !t.Failed() {
				if h.m.now++; h.m.now%80 == 0 {
					h.eraseSomeone()
				} else {
					h.step()
				}
				if h.m.now%stepsBetweenChecks == 0 {
					h.check()
				}
			}
			h.rebuild()
			h.check()
		})
	}
}

// A history does the same random things to the services and to the model.
type history struct {
	scene
	m      *model
	random *rand.Rand
	users  []string // who are not erased
}

func (h *history) anyUser() string { return h.users[h.random.IntN(len(h.users))] }

// anyChirp favours the oldest, so that some get many replies and reposts.
func (h *history) anyChirp() *modelChirp {
	return h.m.chirps[h.random.IntN(1+h.random.IntN(1+h.random.IntN(len(h.m.chirps))))]
}

func (h *history) toggleSomeFollows() {
	for range 5 * len(h.users) {
		h.toggleFollow(pair{h.anyUser(), h.anyUser()})
	}
}

func (h *history) toggleFollow(p pair) {
	unfollow := func(user, friend string) { h.given(user, friendapi.FriendRemoved{UserID: user, FriendID: friend}) }
	h.toggle(h.m.follows, p, func(user, friend string) { h.follow(user, friend) }, unfollow)
}

func (h *history) toggle(set map[pair]bool, p pair, do, undo func(user, other string)) {
	if p.user == p.other {
		return
	} else if set[p] = !set[p]; set[p] {
		do(p.user, p.other)
	} else {
		undo(p.user, p.other)
	}
}

// step leaves the follows across a block, as a reactor that is behind would.
func (h *history) step() {
	user := h.anyUser()
	near := pair{user, h.users[(slices.Index(h.users, user)+1)%len(h.users)]} // so that the same rule comes up again
	switch n := h.random.IntN(100); {
	case h.m.hidden[user]:
		h.become(user, friendapi.Active)
		h.m.hidden[user] = false
	case n < 10 || len(h.m.chirps) == 0:
		h.postOrReply(user, nil)
	case n < 22:
		h.postOrReply(user, h.anyChirp())
	case n < 30:
		h.postOrReply(user, h.m.chirps[len(h.m.chirps)-1])
	case n < 62:
		h.repostAny(user)
	case n < 76:
		if c := h.anyChirp(); len(c.reposts) > 0 {
			user = cmp.Or(append(c.reposters(), user)...) // The earliest is the one that holds a place in feeds.
			h.unrepost(user, c.Ref)
			c.unrepost(user, h.m.now)
		}
	case n < 80:
		if c := h.m.chirps[h.random.IntN(len(h.m.chirps))]; !c.deleted {
			h.remove(c.Ref)
			c.deleted = true
		}
	case n < 86:
		h.toggleFollow(pair{user, h.anyUser()})
	case n < 91:
		h.toggle(h.m.blocks, near, h.block, h.unblock)
	case n < 96:
		h.toggle(h.m.mutes, near, h.mute, h.unmute)
	default:
		h.become(user, []friendapi.State{friendapi.Suspended, friendapi.Deactivated}[n%2])
		h.m.hidden[user] = true
	}
}

func (h *history) postOrReply(user string, parent *modelChirp) {
	c := &modelChirp{message: fmt.Sprint("step ", h.m.now), postedAt: h.m.now, parent: parent}
	switch {
	case parent == nil:
		c.Ref = h.post(user, c.message)
	case h.m.blocked(user, parent.UserID):
		h.tryPost(user, c.message, &parent.Ref).WantProblem(http.StatusForbidden, "blocked")
		return
	default:
		c.Ref = h.reply(user, c.message, parent.Ref)
	}
	h.m.chirps = append(h.m.chirps, c)
}

func (h *history) repostAny(user string) {
	c := h.anyChirp()
	switch response := h.tryRepost(user, c.Ref); {
	case h.m.blocked(user, c.UserID) && !h.m.hidden[c.UserID]:
		response.WantProblem(http.StatusForbidden, "blocked")
	case c.deleted || h.m.hidden[c.UserID]:
		response.WantProblem(http.StatusNotFound, "not_found")
	default:
		response.Want(http.StatusNoContent)
		c.repost(user, h.m.now)
	}
}

func (h *history) eraseSomeone() {
	user := h.anyUser()
	h.erase(user)
	h.m.erase(user)
	h.users = slices.DeleteFunc(h.users, func(other string) bool { return other == user })
}

// rebuild replaces all rows, once it has found that they are what a single delivery of each event makes.
func (h *history) rebuild() {
	h.settle()
	for _, c := range h.consumers() {
		if c.IsReactor() {
			continue
		} else if verdict := c.Verify(h.t.Context()); !verdict.OK {
			h.t.Errorf("%s: %v", c.Name(), verdict.Problems)
		} else if err := c.Rebuild(h.t.Context()); err != nil {
			h.t.Fatal(err)
		}
	}
	for _, c := range h.consumers() {
		kittest.Eventually(h.t, "the rebuild of "+c.Name(), func() bool { return c.CatchUp(h.t.Context()) == nil })
	}
}

// check reads every user's feeds and profile, and every chirp's thread and replies, in pages of random sizes.
func (h *history) check() {
	same := func(what, reader string, got, wanted []Chirp) {
		want(h.t, fmt.Sprintf("after step %d, %s for %q", h.m.now, what, reader), lines(got), lines(wanted)...)
	}
	limit := func() string { return fmt.Sprint("limit=", 1+h.random.IntN(9)) }
	anyReader := func() string { return []string{"", h.anyUser(), h.anyUser()}[h.random.IntN(3)] }
	for _, user := range h.users {
		same("the feed", user, h.feed(user, limit()), h.m.feed(user, false))
		same("the feed with reposts", user, h.feed(user, "include=reposts&"+limit()), h.m.feed(user, true))
		reader := anyReader()
		same("the profile of "+user, reader, kittest.All[Chirp](as(h.chirp, reader), "/api/chirps/"+user+"?"+limit()), h.m.profile(reader, user))
	}
	for _, c := range h.m.chirps {
		reader := anyReader()
		client := as(h.chirp, reader)
		same("the replies to "+c.message, reader, kittest.All[Chirp](client, c.path()+"/replies?"+limit()), h.m.replies(reader, c))
		thread := get[Thread](client, c.path()+"/thread?limit=200")
		same("the thread of "+c.message, reader, append(thread.Ancestors, thread.Chirp), h.m.thread(reader, c))
	}
}
