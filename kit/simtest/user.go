package simtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/kit"
)

// A User is signed in, and also uses the rest of Chirper meanwhile.
type User struct {
	ID   string
	Rand *rand.Rand // from the seed

	// Memory is for Act to note what it has done, and for Check to read that.
	Memory any

	api      *clients.API
	token    string
	requests int
}

// Do sends a request through the gateways, with a body as JSON unless that is nil, and decodes the response unless
// into is nil. It repeats the request with the same Idempotency-Key through every outage. So a write has happened
// if Do returns nil, and any status but a 2xx is an error. A GET shows all that was written before it.
func (u *User) Do(ctx context.Context, method, path string, body, into any) error {
	u.requests++
	header := map[string]string{kit.KeyHeader: fmt.Sprint("simtest-", u.requests)}
	if method == http.MethodGet {
		header = map[string]string{"Chirper-After": "head"}
	}
	_, err := u.api.Retry(ctx, clients.Request{Method: method, Path: path, Token: u.token, Header: header, Body: body}, into)
	return err
}

// patience is how long an Act may go on once all is repaired.
const patience = 90 * time.Second

// A guest is a service's users in one run.
type guest struct {
	service Service
	seed    uint64
	users   []*User
	errs    []error // of each user's Act
}

func (g *guest) Act(ctx context.Context, api *clients.API, crowd *clients.Crowd, stop <-chan struct{}) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var acting sync.WaitGroup
	g.errs = make([]error, len(crowd.Accounts()))
	for i, id := range crowd.Accounts() {
		u := &User{ID: id, Rand: rand.New(rand.NewPCG(g.seed, uint64(300+i))), api: api, token: crowd.Token(id)}
		g.users = append(g.users, u)
		acting.Go(func() { g.errs[i] = g.repeat(ctx, u, stop) })
	}
	<-stop
	defer time.AfterFunc(patience, cancel).Stop()
	acting.Wait()
}

func (g *guest) repeat(ctx context.Context, u *User, stop <-chan struct{}) error {
	for {
		if err := g.service.Act(ctx, u); err != nil {
			return err
		}
		select {
		case <-stop:
			return nil
		case <-time.After(time.Duration(20+u.Rand.IntN(200)) * time.Millisecond):
		}
	}
}

func (g *guest) Check(ctx context.Context) check.Result {
	r := check.Result{Name: g.service.Name, Unit: "users", Checked: len(g.users)}
	for i, u := range g.users {
		err := g.errs[i]
		if err == nil {
			err = g.service.Check(ctx, u)
		}
		if err != nil {
			r.Fail(nil, "%s: %v", u.ID, err)
		}
	}
	return r
}
