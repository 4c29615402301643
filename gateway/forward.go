package gateway

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/kit"
)

// The retry budget covers all the requests that one instance can have in flight when it dies. It refills
// slowly, so that retries can't multiply the load on a system in trouble.
const (
	retryBurst       = 2048
	retriesPerSecond = 100
)

// forward returns the handler for a route. Each service has its own limit on requests in flight (a
// bulkhead), so that one that hangs takes no room from the others.
func (g *gateway) forward(service, shape string, isUpload bool) http.Handler {
	if g.bulkheads[service] == nil {
		g.bulkheads[service] = server.NewBulkhead(service, g.Keys, g.budget).Admit
	}
	admit := g.bulkheads[service]
	return telemetry.Observe(service, kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		if id := telemetry.TraceID(r.Context()); id != "" {
			w.Header().Set("Chirper-Trace", id)
		}
		signIn, err := g.checkTokens(r)
		if err != nil {
			return err
		}
		p := &proxiedRequest{gateway: g, service: service, shape: shape, signIn: signIn}
		if isUpload {
			return p.upload(w, r, admit(kit.Handle(p.run)))
		}
		// The body is read first, so that a client that is slow to send it takes no room in the bulkhead.
		body, err := kit.Body(w, r)
		if err != nil {
			return err
		}
		p.body = bytes.NewReader(body)
		admit(kit.Handle(p.run)).ServeHTTP(w, r)
		return nil
	}))
}

func isWrite(r *http.Request) bool { return r.Method != http.MethodGet && r.Method != http.MethodHead }

// A proxiedRequest is one request to a service, which may be tried on several instances.
type proxiedRequest struct {
	*gateway
	service string
	shape   string // of its route
	signIn  signIn
	body    body
	tried   []string // the ids of instances

	isUpload bool

	// connections counts those that the request was sent on. It may have arrived on each of them. One
	// try can use two, because the transport retries by itself if a kept-alive connection breaks.
	connections atomic.Int32
}

func (p *proxiedRequest) run(w http.ResponseWriter, r *http.Request) error {
	if err := p.prepare(w, r); err != nil {
		return err
	}
	for r.Context().Err() == nil {
		instance, found := p.choose(r)
		if !found || len(p.tried) > 0 && !p.retries.Allow() {
			break
		}
		p.tried = append(p.tried, instance.ID)
		if p.try(w, r, instance) {
			return nil
		}
	}
	switch instances := p.registry.List().Of(p.service); {
	case isWrite(r) && p.connections.Load() > 0:
		return problem.UnknownOutcome()
	case server.OutOfOwnTime(r):
		return problem.OutOfTime()
	case len(p.tried) > 0:
		return problem.New(problem.Unavailable, "the %s service did not respond", p.service)
	case len(instances) > 0 && len(instances.Ready()) == 0:
		return problem.New(problem.Unavailable, "the %s service is waiting for its database", p.service)
	default:
		return problem.New(problem.Unavailable, "the %s service is down", p.service)
	}
}

// choose prefers the owner of the partition of the path's {id}. Any instance would respond correctly,
// but a partition with a single writer has no write conflicts, and its entities stay cached.
func (p *proxiedRequest) choose(r *http.Request) (locator.Instance, bool) {
	untried := p.untried()
	if len(untried) == 0 {
		return locator.Instance{}, false
	}
	service, _ := p.registry.Service(p.service)
	if id, err := kit.UserID(r, "id"); err == nil && service.Partitions > 0 {
		return untried.Owner(eventstore.PartitionOf(id, service.Partitions)), true
	}
	return untried[rand.IntN(len(untried))], true
}

func (p *proxiedRequest) untried() locator.List {
	return slices.DeleteFunc(p.candidates(), func(i locator.Instance) bool { return slices.Contains(p.tried, i.ID) })
}

// candidates returns the ready instances that have the request's route.
func (p *proxiedRequest) candidates() locator.List {
	return p.routing.table.Load().routes[p.shape].instances.Of(p.service).Ready()
}
