// Package naive is the design that Chirper exists to argue against: a service that needs what another
// knows calls it, while the user waits. "chirper set mode sync" turns it on, to show how one failure then
// becomes many. Don't copy it.
//
// Each method of [Calls] wraps a service's own way of answering, which it uses in the usual mode.
package naive

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/kit"
)

const (
	callTimeout   = 2 * time.Second
	parallelCalls = 16
)

var pool = &http.Client{Timeout: callTimeout, Transport: &http.Transport{MaxIdleConnsPerHost: 4 * parallelCalls}}

// Calls are one instance's calls to other services.
type Calls struct{ Env *kit.Env }

func isOn() bool { return settings.Process.Of("", settings.Mode) == "sync" }

type callerHeader struct{}

// Routes lets the calls made for a request act as its user, and read its user's writes.
func Routes(routes kit.Router) kit.Router { return kit.Router{Chi: carrying{routes.Chi}} }

type carrying struct{ chi.Router }

func (c carrying) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.Router.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerHeader{}, r.Header)))
}

// get returns the path of the result's next page, if it has one.
func (c Calls) get(ctx context.Context, service, path string, result any) (next string, err error) {
	next, err = c.send(ctx, service, path, result)
	if problem.Is(err, problem.NotFound) {
		err = nil // The result stays empty.
	}
	// A call that outlasts the user's patience has failed. One that ends because another has failed says nothing.
	if !problem.Is(context.Cause(ctx), problem.Unavailable) {
		telemetry.CountSyncCall(service, err)
	}
	if err != nil {
		return "", problem.New(problem.Unavailable, "%s had to ask %s, and %v", c.Env.Name, service, err)
	}
	return next, nil
}

func (c Calls) send(ctx context.Context, service, path string, result any) (next string, err error) {
	instances, _ := c.Env.Instances(service)
	if len(instances) == 0 {
		return "", problem.New(problem.Unavailable, "the %s service is down", service)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, instances[rand.IntN(len(instances))]+path, nil)
	if err != nil {
		return "", err
	}
	caller, _ := ctx.Value(callerHeader{}).(http.Header)
	for _, name := range []string{"Authorization", "Cookie", "Chirper-After"} {
		req.Header[name] = caller[name]
	}
	telemetry.PassTrace(req)
	res, err := pool.Do(req)
	if err != nil {
		return "", problem.New(problem.Unavailable, "the %s service did not answer", service)
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return "", problem.Read(res)
	}
	next, _, _ = strings.Cut(strings.TrimPrefix(res.Header.Get("Link"), "<"), ">")
	return next, json.NewDecoder(res.Body).Decode(result)
}

// each makes a call for each of n things, some at a time, and fails if any does.
func each(ctx context.Context, n int, call func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelCalls)
	for i := range n {
		group.Go(func() error { return call(ctx, i) })
	}
	return group.Wait()
}
