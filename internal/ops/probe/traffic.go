package probe

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
)

const (
	pace       = 400 * time.Millisecond // between one bird's acts, on average
	remembered = 12                     // chirps that the birds may still like, answer or repost
)

var birds = []string{"demo-swift", "demo-plover", "demo-dunlin", "demo-linnet", "demo-avocet"}

// A trafficState is what the demo traffic knows. It survives a run, so that traffic can be turned off and on
// while friend is down.
type trafficState struct {
	accounts []Account

	mu           sync.Mutex
	users        []client.User
	friendTokens map[[2]string]string // by follower and friend
	recent       []chirp
}

type chirp struct {
	UserID string `json:"userId"`
	UUID   string `json:"uuid"`
}

// Traffic has a few demo accounts read, post, reply, repost, like and follow until ctx ends, a dozen
// times a second in all. What fails is dropped, as the failure is what someone came to see.
func (p *Prober) Traffic(ctx context.Context) {
	var all sync.WaitGroup
	for i, u := range p.trafficState.signInAll(ctx, p.visitor) {
		all.Go(func() {
			for retry.Pause(ctx, pace/2+rand.N(pace)) {
				act, cancel := context.WithTimeout(ctx, probeTimeout)
				if err := p.trafficState.act(act, u); problem.Is(err, problem.Unauthorized) {
					if again, err := p.trafficState.accounts[i].Join(act, p.visitor); err == nil {
						u = again
					}
				}
				cancel()
			}
		})
	}
	all.Wait()
}

// signInAll returns the birds, signed in and following each other, or none if ctx ends first.
func (f *trafficState) signInAll(ctx context.Context, visitor client.Client) []client.User {
	f.mu.Lock()
	users := f.users
	f.mu.Unlock()
	if users != nil {
		return users
	}
	if retry.Forever(ctx, func(func()) (err error) { users, err = joinAll(ctx, visitor, f.accounts...); return err }) != nil {
		return nil
	}
	f.mu.Lock()
	f.users, f.friendTokens = users, map[[2]string]string{}
	f.mu.Unlock()
	for _, u := range users {
		for _, friend := range f.others(u) {
			_ = f.follow(ctx, u, friend)
		}
	}
	return users
}

func (f *trafficState) act(ctx context.Context, u client.User) error {
	friend := pick(f.others(u))
	switch roll := rand.N(100); {
	case roll < 8:
		return f.post(ctx, u, map[string]any{"message": compose(friend)})
	case roll < 12:
		return f.reply(ctx, u)
	case roll < 16:
		return f.repost(ctx, u)
	case roll < 40:
		return f.like(ctx, u)
	case roll < 45:
		if err := u.Do(ctx, http.MethodDelete, "/api/users/"+u.ID+"/friends/"+friend, nil, nil); err != nil {
			return err
		}
		return f.follow(ctx, u, friend)
	}
	return u.Do(ctx, http.MethodGet, pick([]string{
		"/api/activity/" + u.ID + "/feed",
		"/api/activity/" + u.ID + "/feed",
		"/api/activity/" + u.ID + "/notifications",
		"/api/chirps/" + friend,
		"/api/users/" + friend,
		"/api/search/chirps?q=%23" + pick(tags),
		"/api/presence?users=" + friend,
	}), nil, nil)
}

func (f *trafficState) follow(ctx context.Context, u client.User, friend string) error {
	token, err := u.Follow(ctx, friend)
	if err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.friendTokens[[2]string{u.ID, friend}] = token
	}
	return err
}

func (f *trafficState) post(ctx context.Context, u client.User, body map[string]any) error {
	var posted chirp
	err := u.Do(ctx, http.MethodPost, "/api/chirps/"+u.ID, body, &posted)
	if err == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.recent = append(f.recent[max(0, len(f.recent)+1-remembered):], posted)
	}
	return err
}

// someChirp returns a recent one by another bird, if there is any.
func (f *trafficState) someChirp(u client.User) (_ chirp, found bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	one := pick(slices.DeleteFunc(slices.Clone(f.recent), func(c chirp) bool { return c.UserID == u.ID }))
	return one, one.UUID != ""
}

func (f *trafficState) reply(ctx context.Context, u client.User) error {
	parent, found := f.someChirp(u)
	if !found {
		return nil
	}
	return f.post(ctx, u, map[string]any{"message": pick(answers), "replyTo": parent})
}

func (f *trafficState) repost(ctx context.Context, u client.User) error {
	reposted, found := f.someChirp(u)
	if !found {
		return nil
	}
	return u.Do(ctx, http.MethodPut, "/api/chirps/"+reposted.UserID+"/"+reposted.UUID+"/reposts/"+u.ID, nil, nil)
}

func (f *trafficState) like(ctx context.Context, u client.User) error {
	f.mu.Lock()
	liked := pick(f.recent)
	u.FriendToken = f.friendTokens[[2]string{u.ID, liked.UserID}]
	f.mu.Unlock()
	if liked.UUID == "" {
		return nil
	}
	// Some likes are taken back, so that the like log goes on growing while nobody can post.
	method := pick([]string{http.MethodPut, http.MethodPut, http.MethodPut, http.MethodDelete})
	err := u.Do(ctx, method, "/api/chirps/"+liked.UserID+"/"+liked.UUID+"/likes/"+u.ID, nil, nil)
	if problem.Is(err, problem.FriendTokenExpired) || problem.Is(err, problem.FriendTokenInvalid) {
		return f.follow(ctx, u, liked.UserID)
	}
	return err
}

func (f *trafficState) others(u client.User) (ids []string) {
	for _, account := range f.accounts {
		if account.ID != u.ID {
			ids = append(ids, account.ID)
		}
	}
	return ids
}

func pick[T any](list []T) (one T) {
	if len(list) == 0 {
		return one
	}
	return list[rand.N(len(list))]
}
