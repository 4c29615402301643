// Package operator is the API for inspecting and controlling a running system. It has two sides: a gateway
// serves [Gateway] under /api/operator/, and gets its responses from the [Instance] routes of each process.
package operator

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/kit"
)

// Gateway serves the public side.
type Gateway struct {
	PublicOrigins []string // where browsers reach the site, if the gateway was told

	Registry   *locator.Registry
	Token      func() string
	Metrics    string     // the URL of the gateway's own
	Supervisor *url.URL   // of the "chirper dev" that started the gateway, if one did
	Own        chi.Routes // all that the gateway serves by itself
}

// Mount adds the routes. The router must ask for the operator's token.
func (g *Gateway) Mount(r chi.Router) {
	r.Get("/api/operator/system", kit.Handle(g.system))
	r.Get("/api/operator/targets", kit.Handle(g.targets))
	r.Get("/api/operator/processes", kit.Handle(g.processes))
	r.Post("/api/operator/processes/{action}/{name}", kit.Handle(g.processes))
	r.Post("/api/operator/processes/{action}/{name}/{instance}", kit.Handle(g.processes))
	r.Get("/api/operator/consumers", kit.Handle(g.consumers))
	r.Post("/api/operator/consumers/{order}/{service}/{name}", kit.Handle(g.control))
	r.Post("/api/operator/verify", kit.Handle(g.verify))
	r.Get("/api/operator/settings", kit.Handle(g.settings))
	r.Put("/api/operator/settings/{key}", kit.Handle(g.set))
	r.Get("/api/operator/logs/{log}/events", kit.Handle(g.forwardToLog("/internal/events")))
	r.Get("/api/operator/logs/{log}/state", kit.Handle(g.forwardToLog("/internal/state")))
	r.Get("/api/operator/logs/{log}/commits", kit.Handle(g.forwardToLog("/internal/commits")))
	r.Get("/api/operator/traces/{trace}", kit.Handle(g.trace))
	g.mountUsers(r)
}

// service returns a service's last registration, and its ready instances.
func (g *Gateway) service(name string) (locator.Registration, locator.List) {
	service, _ := g.Registry.Service(name)
	service.Service = name
	return service, g.Registry.List().Of(name).Ready()
}

// fanOut fetches for all items at once, and joins the results in the order of the items.
func fanOut[Item, Result any](items []Item, fetch func(Item) []Result) []Result {
	responses := make([][]Result, len(items))
	var all sync.WaitGroup
	for i, thing := range items {
		all.Go(func() { responses[i] = fetch(thing) })
	}
	all.Wait()
	return append([]Result{}, slices.Concat(responses...)...)
}

// call gives up when the instance's heartbeats stop. An error that the instance did not send is an outage.
func (g *Gateway) call(ctx context.Context, instance locator.Instance, method, path string, response any) error {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	defer g.Registry.OnTimeout(instance, giveUp)()
	if path != verifyPath {
		defer time.AfterFunc(server.RequestTimeout+time.Second, giveUp).Stop()
	}
	err := rest.Call(ctx, method, instance.URL+path, g.Token(), nil, response)
	if _, sent := err.(*problem.Error); err != nil && !sent { //nolint:errorlint // Call does not wrap it.
		return problem.New(problem.Unavailable, "%s did not respond", instance)
	}
	return err
}

// callAny tries a service's instances until one is able to respond.
func (g *Gateway) callAny(ctx context.Context, service, method, path string, response any) error {
	var err error = problem.New(problem.Unavailable, "the %s service is down", service)
	for _, instance := range g.Registry.List().Of(service).Ready() {
		if !slices.Contains(g.Registry.List(), instance) {
			continue // It timed out while another was being called.
		}
		if err = g.call(ctx, instance, method, path, response); !problem.Is(err, problem.Unavailable) {
			break
		}
	}
	return err
}

// param reads a name in a path, in which case and outer spaces don't matter.
func param(r *http.Request, name string) string {
	value, _ := url.PathUnescape(chi.URLParam(r, name))
	return strings.ToLower(strings.TrimSpace(cmp.Or(value, chi.URLParam(r, name))))
}
