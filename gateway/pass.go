package gateway

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/telemetry"
)

// The budget for retries covers all that one instance can have in hand when it dies, but refills
// slowly, so that retrying can't multiply the load on a system in trouble.
const (
	retryBurst       = 2048
	retriesPerSecond = 100
)

// pass returns the handler for all routes of a service. Each service has its own door, so that one
// that hangs takes no room from the others.
func (g *gateway) pass(service string) http.Handler {
	door := server.NewDoor(service)
	return telemetry.Observe(service, rest.Handle(func(w http.ResponseWriter, r *http.Request) error {
		if id := telemetry.TraceID(r.Context()); id != "" {
			w.Header().Set("Chirper-Trace", id)
		}
		// Before the door, where a client that is slow to send would hold a place.
		control := http.NewResponseController(w)
		_ = control.SetReadDeadline(time.Now().Add(server.RequestTimeout))
		body, err := rest.Body(w, r)
		if err != nil {
			return err
		}
		_ = control.SetReadDeadline(time.Time{})
		door.Admit(rest.Handle((&passage{gateway: g, service: service, body: body}).run)).ServeHTTP(w, r)
		return nil
	}))
}

func (g *gateway) prepare(w http.ResponseWriter, r *http.Request) error {
	if g.Classic {
		g.signInByPath(r)
	}
	if !isWrite(r) {
		return nil
	}
	// With an id from before its first try, a write can be tried again on any instance. The client
	// hears of it, so that it can try again too.
	if r.Header.Get(rest.KeyHeader) == "" {
		r.Header.Set(rest.KeyHeader, uuid.NewString())
		w.Header().Set(rest.KeyHeader, r.Header.Get(rest.KeyHeader))
	}
	if user, err := g.Keys.User(r); err == nil && g.writes != nil {
		return g.writes.Take(user)
	}
	return nil
}

func isWrite(r *http.Request) bool { return r.Method != http.MethodGet && r.Method != http.MethodHead }

// A passage is one request's way to a service, by as many instances as it takes.
type passage struct {
	*gateway
	service string
	body    []byte
	tried   []string

	// connections counts those that the request was handed to, on each of which it may have arrived.
	// The transport takes a second by itself if a kept one breaks.
	connections atomic.Int32
}

func (p *passage) run(w http.ResponseWriter, r *http.Request) error {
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
		return rest.OutcomeUnknown()
	case len(p.tried) > 0:
		return problem.New(problem.Unavailable, "the %s service did not answer", p.service)
	case len(instances) > 0:
		return problem.New(problem.Unavailable, "the %s service is waiting for its database", p.service)
	default:
		return problem.New(problem.Unavailable, "the %s service is down", p.service)
	}
}

// choose prefers the owner of the partition of the path's {id}. Any instance would give the right
// answer, but with one writer to a partition nobody loses a slot, and entities stay cached.
func (p *passage) choose(r *http.Request) (locator.Instance, bool) {
	untried := p.untried()
	if len(untried) == 0 {
		return locator.Instance{}, false
	}
	service, _ := p.registry.Service(p.service)
	if id, err := rest.UserID(r, "id"); err == nil && service.Partitions > 0 {
		return untried.Owner(eventstore.PartitionOf(id, service.Partitions)), true
	}
	return untried[rand.IntN(len(untried))], true
}

func (p *passage) untried() locator.List {
	return slices.DeleteFunc(p.registry.List().Of(p.service), func(i locator.Instance) bool {
		return !i.Ready || slices.Contains(p.tried, i.ID)
	})
}
