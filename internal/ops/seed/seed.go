// Package seed fills a new system with a few demo accounts and chirps, through the public API.
//
// Every step can be repeated with no effect, so a seed that was cut short is finished by running it
// again. Likes come last, and a log only grows: once the like log has as many events as the seed makes,
// there is nothing left to do, whatever users have undone since.
package seed

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/ops/probe"
	"github.com/chirper/chirper/internal/problem"
)

const timeout = 30 * time.Second

// Run seeds the system behind a gateway unless that was done, and reports whether it has the demo
// accounts. A system that was in use without them gets none.
func Run(ctx context.Context, gatewayURL string, likeLog eventstore.Source) (present bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	visitor := client.Client{URL: gatewayURL, MustRespond: true}

	finished, err := isFinished(ctx, likeLog)
	if err != nil {
		return false, err
	}
	if finished {
		err := visitor.Retry(ctx, http.MethodGet, "/api/users/"+accounts[0].id, nil, nil)
		if problem.Is(err, problem.NotFound) {
			return false, nil
		}
		return err == nil, err
	}

	users, err := signUp(ctx, visitor)
	if err != nil {
		return false, err
	}
	for _, step := range []func(context.Context, map[string]*user) error{follow, post, like} {
		if err := step(ctx, users); err != nil {
			return true, err
		}
	}
	return true, nil
}

// isFinished reads the like log only until it has seen enough. The probes may run before the seed
// does, so their likes don't count.
func isFinished(ctx context.Context, likeLog eventstore.Source) (bool, error) {
	heads, err := likeLog.Heads(ctx)
	if err != nil {
		return false, err
	}
	missing := 0
	for _, c := range chirps {
		missing += len(c.likers)
	}
	err = eventstore.FollowTo(ctx, likeLog, eventstore.Cursor{}, heads.Offsets, func(events []eventstore.Event) error {
		for _, e := range events {
			if !strings.HasPrefix(e.Key, probe.Prefix) {
				missing--
			}
		}
		if missing <= 0 {
			return io.EOF
		}
		return nil
	})
	if errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

// A user is a demo account that is signed in.
type user struct {
	client.User
	friendTokens map[string]string
}

// signUp does all accounts at once, since hashing passwords is most of the time that a seed takes.
func signUp(ctx context.Context, visitor client.Client) (map[string]*user, error) {
	users := map[string]*user{}
	group, ctx := errgroup.WithContext(ctx)
	for _, a := range accounts {
		u := &user{friendTokens: map[string]string{}}
		users[a.id] = u
		group.Go(func() (err error) {
			u.User, err = visitor.Join(ctx, a.id, a.name, Password)
			return err
		})
	}
	return users, group.Wait()
}

func follow(ctx context.Context, users map[string]*user) error {
	for _, a := range accounts {
		u := users[a.id]
		if err := u.Retry(ctx, http.MethodPatch, "/api/users/"+a.id, client.Fields{"name": a.name, "bio": a.bio}, nil); err != nil {
			return err
		}
		for _, friend := range a.follows {
			friendToken, err := u.Follow(ctx, friend)
			if err != nil {
				return err
			}
			u.friendTokens[friend] = friendToken
		}
	}
	return nil
}

func post(ctx context.Context, users map[string]*user) error {
	for _, c := range chirps {
		if err := postThread(ctx, users, reply{c.author, c.message, c.replies}, nil); err != nil {
			return err
		}
		for _, id := range c.reposters {
			if err := users[id].Retry(ctx, http.MethodPut, c.path()+"/reposts/"+id, nil, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func postThread(ctx context.Context, users map[string]*user, c reply, parent client.Fields) error {
	id := uuidOf(c.message)
	err := users[c.author].Retry(ctx, http.MethodPost, "/api/chirps/"+c.author, map[string]any{"uuid": id, "message": c.message, "replyTo": parent}, nil)
	for i := 0; i < len(c.replies) && err == nil; i++ {
		err = postThread(ctx, users, c.replies[i], client.Fields{"userId": c.author, "uuid": id})
	}
	return err
}

func like(ctx context.Context, users map[string]*user) error {
	for _, c := range chirps {
		for _, id := range c.likers {
			liker := users[id].Client
			liker.FriendToken = users[id].friendTokens[c.author]
			if err := liker.Retry(ctx, http.MethodPut, c.path()+"/likes/"+id, nil, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c chirp) path() string { return "/api/chirps/" + c.author + "/" + uuidOf(c.message) }

// uuidOf is the same at every start, which makes posting again harmless.
func uuidOf(message string) string { return uuid.NewSHA1(uuid.Nil, []byte(message)).String() }
