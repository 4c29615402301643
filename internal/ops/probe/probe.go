// Package probe finds out what works by doing it: real requests to the gateway, as demo accounts.
package probe

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
)

// probeTimeout is how long a user is taken to wait.
const probeTimeout = 2 * time.Second

// The names of the results of a round.
const (
	Feed          = "read the feed"
	Chirps        = "read a profile's chirps"
	Profile       = "read a profile's header"
	Post          = "post"
	Like          = "like"
	Likers        = "list likers"
	Follow        = "follow"
	SignIn        = "sign in"
	Notifications = "read notifications"
	Search        = "search"
	Presence      = "see who is online"
)

// A Result says whether one thing that a user does has just worked.
type Result struct {
	Name    string  `json:"name"`
	Service string  `json:"service"` // the one that the gateway passes the request to
	OK      bool    `json:"ok"`
	Millis  float64 `json:"millis"`
	Problem string  `json:"problem,omitempty"`
	Late    bool    `json:"late,omitempty"` // it wasn't refused, but had no response in time

	refused bool // its session has ended
}

// A Prober is safe for concurrent use.
type Prober struct {
	visitor  client.Client
	sessions atomic.Pointer[sessions]

	author Account // has one chirp that stays
	reader Account // follows the author, reads and likes
	writer Account // posts and follows; its deleted chirps pile up, so no probe reads it

	running  sync.Mutex // held for a round, since two at once would undo each other's writes
	postUUID string     // the uuid that the post probe uses, until that chirp is known to be deleted
	refused  bool       // the last round found that a session has ended

	trafficState trafficState
}

// New returns a prober of the system behind a gateway. It sends nothing yet. Probers with the same secret
// have the same accounts.
func New(gatewayURL, secret string) *Prober {
	p := &Prober{
		visitor: client.Client{URL: gatewayURL},
		author:  NewAccount(Prefix+"egret", secret), reader: NewAccount(Prefix+"heron", secret), writer: NewAccount(Prefix+"crane", secret),
	}
	for _, bird := range birds {
		p.trafficState.accounts = append(p.trafficState.accounts, NewAccount(bird, secret))
	}
	return p
}

// Run tries each thing once, all at the same time, and returns the results in a fixed order. No probe
// needs another to have worked, and what one writes it takes back. Until [Prober.Prepare] has signed
// in, all fail.
func (p *Prober) Run(ctx context.Context) []Result {
	p.running.Lock()
	defer p.running.Unlock()
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()

	var all sync.WaitGroup
	c := p.sessions.Load()
	if c == nil {
		c = &sessions{}
	} else if p.refused || time.Since(c.since) > renewAfter {
		all.Go(func() { _ = p.signIn(ctx) }) // The old tokens serve until a later round succeeds.
	}
	actions := p.actions(c)
	results := make([]Result, len(actions))
	for i, a := range actions {
		if c.since.IsZero() {
			results[i] = Result{Name: a.name, Service: a.service, Problem: "not tried: the probes' accounts aren't signed in yet"}
			continue
		}
		all.Go(func() { results[i] = a.try(ctx) })
	}
	all.Wait()
	p.refused = slices.ContainsFunc(results, func(r Result) bool { return r.refused })
	return results
}

// An action is one thing that a user does. Only do is judged and timed; undo tidies up after it.
type action struct {
	name, service string
	do, undo      func(context.Context) error
}

func (a action) try(ctx context.Context) Result {
	begun := time.Now()
	err := a.do(ctx)
	result := Result{Name: a.name, Service: a.service, OK: err == nil, Millis: float64(time.Since(begun).Microseconds()) / 1000}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		result.Late, result.Problem = true, "no response in "+probeTimeout.String()
	case errors.Is(err, client.ErrNoResponse):
		result.Problem = "the gateway doesn't respond"
	case err != nil:
		result.Problem, result.refused = err.Error(), problem.Is(err, problem.Unauthorized)
	case a.undo != nil:
		_ = a.undo(ctx) // If this fails, the next round does the same and undoes that.
	}
	return result
}
