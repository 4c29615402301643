package gateway

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/revocation"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// catchUpTime is the longest that a request waits for the copy of the revocations.
const catchUpTime = 2 * time.Second

// Revocations are enforced here, and not in each service, so they also protect one that knows nothing of them.
type revocations struct {
	*revocation.Copy
	peers   *revocation.Peers
	settled chan struct{} // is closed once a new gateway has learnt what it can
	sockets signedInSockets
}

// followRevocations returns a function that waits for the copy's file to be free, after ctx has ended.
func (g *gateway) followRevocations(ctx context.Context) (wait func()) {
	folder := ""
	if g.Data != "" {
		folder = filepath.Join(g.Data, "revocations")
	}
	r := &g.revocations
	r.Copy, r.settled = revocation.Open(folder), make(chan struct{})
	r.peers = revocation.NewPeers(r.Copy, g.token)

	settle := sync.OnceFunc(func() { close(r.settled) })
	var running sync.WaitGroup
	running.Go(func() { g.sweepSockets(ctx) })
	running.Go(func() {
		r.Run(ctx, g.friendLog(), settle, func() {
			r.peers.Fetch(ctx, g.registry.Gateways())
			settle()
			g.awaitFriend(ctx)
		})
	})
	return running.Wait
}

// awaitFriend returns at once when the friend service comes up, as it may have been restored.
func (g *gateway) awaitFriend(ctx context.Context) {
	changed := g.registry.Changed()
	pause := 250 * time.Millisecond
	if len(g.friends()) > 0 {
		pause = 50 * time.Millisecond
	}
	select {
	case <-changed:
	case <-time.After(pause):
	case <-ctx.Done():
	}
}

func (g *gateway) friends() locator.List { return g.registry.List().Of(friendapi.Log).Ready() }

func (g *gateway) friendLog() eventstore.Source {
	const path = "/api/streams/" + friendapi.Log
	return &eventstore.Remote{
		Log: friendapi.Log,
		Locate: func(ctx context.Context) (string, string, error) {
			for {
				changed := g.registry.Changed()
				if instances := g.friends(); len(instances) > 0 {
					return instances[rand.IntN(len(instances))].URL + path, g.token(), nil
				}
				select {
				case <-changed:
				case <-g.registry.Complete():
					return "", "", errors.New("the friend service is down")
				case <-ctx.Done():
					return "", "", ctx.Err()
				}
			}
		},
		Outlive: func(ctx context.Context, streamURL string) {
			for ctx.Err() == nil {
				changed := g.registry.Changed()
				if !slices.ContainsFunc(g.friends(), func(i locator.Instance) bool { return i.URL+path == streamURL }) {
					return
				}
				select {
				case <-changed:
				case <-ctx.Done():
				}
			}
		},
	}
}

// A signIn is a session that has passed, and its token.
type signIn struct {
	token.Session
	signed string
}

// checkTokens voids those of a request that have ended. The result is zero unless a good session is left.
func (g *gateway) checkTokens(r *http.Request) (signIn, error) {
	signed := token.SessionToken(r)
	session, err := g.Keys.CheckSession(signed)
	if err != nil {
		return signIn{}, nil //nolint:nilerr // The service refuses it, if the route needs a sign-in.
	}
	if !g.knowsRevocations(r.Context()) && session.Account != token.AnyAccount {
		return signIn{}, problem.New(problem.Unavailable, "this gateway is new, and can't tell which sessions have ended until it has heard from the friend service")
	}
	reason, err := g.whyEnded(r.Context(), session)
	if err != nil {
		return signIn{}, err
	}
	if reason != "" {
		token.Void(r, string(reason))
		return signIn{}, nil
	}
	g.Keys.VoidFriend(r, g.revocations.FriendTokenEnded)
	return signIn{session, signed}, nil
}

// knowsRevocations waits a moment in a gateway that has just started, since tokens may have ended while it was down.
func (g *gateway) knowsRevocations(ctx context.Context) bool {
	r := &g.revocations
	select {
	case <-r.settled:
		if r.Known() {
			return true
		}
	default:
	}
	if !slices.Contains(g.routing.expected, friendapi.Log) {
		return true // This system has nobody who ends tokens.
	}
	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	select {
	case <-r.settled:
	case <-ctx.Done():
	}
	if len(g.friends()) > 0 {
		r.Await(ctx, nil)
	}
	return r.Known()
}

// whyEnded returns "" for a good session. Before it refuses one on the word of a clock, it lets the copy catch up.
func (g *gateway) whyEnded(ctx context.Context, session token.Session) (friendapi.Reason, error) {
	if reason := g.revocations.Check(session); !g.revocations.InDoubt(session, reason) {
		return reason, nil
	}
	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	if len(g.friends()) > 0 {
		if reason, err := g.revocations.Resolve(ctx, g.friendLog(), session); err == nil {
			return reason, nil
		}
	}
	return "", problem.New(problem.Unavailable, "this gateway has not heard of your account, and can't reach the friend service")
}

// endingRoutes are the shapes of those that end tokens.
var endingRoutes = []string{
	"DELETE /api/users/{}/sessions", "DELETE /api/users/{}/sessions/{}", "PUT /api/users/{}/password",
	"POST /api/password-reset", "DELETE /api/users/{}",
}

// awaitRevocation holds back a response that says that tokens have ended, until this gateway refuses them.
func (p *proxiedRequest) awaitRevocation(r *http.Request, res *http.Response) {
	if p.service != friendapi.Log || !slices.Contains(endingRoutes, p.shape) {
		return
	}
	if offsets, _ := eventstore.ParseOffsets(strings.TrimPrefix(res.Header.Get("Chirper-Offset"), friendapi.Log+":")); len(offsets) > 0 {
		ctx, cancel := context.WithTimeout(r.Context(), catchUpTime)
		defer cancel()
		p.revocations.Await(ctx, offsets)
	}
}

// writer names whose rate limit a write counts against. Each session has its own for ending tokens, or a
// thief could keep a stolen one alive by using up the user's.
func (p *proxiedRequest) writer(user string) string {
	if slices.Contains(endingRoutes, p.shape) {
		return user + " " + p.signIn.signed
	}
	return user
}
