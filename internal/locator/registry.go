package locator

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/settings"
)

// A Router sends requests where the registry says. The registry calls Check and Update one at a time.
type Router interface {
	// Admit returns why a ready instance can't join its peers: those of its service that are settled. It is
	// asked at each heartbeat until the instance is settled too. It may wait for the peers, and only calls for
	// one service are made one at a time.
	Admit(newcomer Registration, peers []Registration) (settled bool, _ error)
	// Check returns why a ready instance must be refused. It sees each of the instance's heartbeats.
	Check(Registration) error
	// Update takes every service that has been seen, as [Registry.Service] returns it, and the accepted
	// instances that are alive, in the order of a [List]. It must not keep the map.
	Update(services map[string]Registration, instances []Registration)
}

// A Registry is a gateway's end of the locator.
type Registry struct {
	id       string
	started  time.Time
	expected []string
	router   Router
	changed  broadcast.Signal

	warm, complete chan struct{}
	markWarm       func()

	admitting sync.Map // of each service, the channel that a newcomer fills: waiting for a mutex would stop simulated time

	mu       sync.Mutex
	entries  []*entry                // the oldest first
	services map[string]Registration // kept while a service is down
	list     List
}

type entry struct {
	Registration
	accepted bool            // it has been ready, so the router has checked its routes
	settled  bool            // see [Router.Admit]
	timedOut context.Context // ends if its heartbeats stop
	timeOut  context.CancelFunc
}

func newEntry() *entry {
	e := new(entry)
	e.timedOut, e.timeOut = context.WithCancel(context.Background())
	return e
}

// NewRegistry returns a registry that warms up until each expected service is ready, or until all
// instances have had time to register.
func NewRegistry(expected []string, router Router) *Registry {
	r := &Registry{
		id: rand.Text(), started: time.Now(), expected: expected, router: router,
		warm: make(chan struct{}), complete: make(chan struct{}), services: map[string]Registration{},
	}
	r.markWarm = sync.OnceFunc(func() { close(r.warm); r.changed.Notify() })
	go r.warmUp()
	return r
}

// warmUp waits for one heartbeat interval. On a busy machine that may be too short, so it waits for up to
// three while no instance has registered, or while more keep coming.
func (r *Registry) warmUp() {
	const step = heartbeatInterval / 5
	for before := 0; ; {
		time.Sleep(step)
		now, waited := len(r.List()), time.Since(r.started)
		if waited >= heartbeatTimeout || waited >= heartbeatInterval && now > 0 && now == before {
			break
		}
		before = now
	}
	r.markWarm()
	close(r.complete)
}

// Warm is closed once an expected service's absence from the list means that it is down.
func (r *Registry) Warm() <-chan struct{} { return r.warm }

// Complete is closed once every instance has had time to register, expected or not.
func (r *Registry) Complete() <-chan struct{} { return r.complete }

// Changed returns a channel that is closed when any registration changes.
func (r *Registry) Changed() <-chan struct{} { return r.changed.Next() }

// List returns the instances that are alive.
func (r *Registry) List() List {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.list
}

// Names returns every service that is expected or has been seen.
func (r *Registry) Names() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	names := slices.Clone(r.expected)
	for _, name := range slices.Sorted(maps.Keys(r.services)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Service returns the registration of a service's newest accepted instance, with the routes of all its
// instances: during a rolling upgrade they differ. While the service is down, it returns the last one.
func (r *Registry) Service(name string) (Registration, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	service, seen := r.services[name]
	return service, seen
}

// Gateways returns the URLs of the gateways that instances know of, this one among them.
func (r *Registry) Gateways() (urls []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.entries {
		urls = append(urls, e.Gateways...)
	}
	slices.Sort(urls)
	return slices.Compact(urls)
}

// Await waits until something holds of every instance that is alive.
func (r *Registry) Await(ctx context.Context, holds func(Registration) bool) error {
	for {
		changed := r.changed.Next()
		r.mu.Lock()
		pending := slices.ContainsFunc(r.entries, func(e *entry) bool { return !holds(e.Registration) })
		r.mu.Unlock()
		if !pending {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// OnTimeout calls f if the instance stops its heartbeats without closing its socket. Nothing else
// would end the requests that it holds.
func (r *Registry) OnTimeout(instance Instance, f func()) (stop func() bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.entries, func(e *entry) bool { return e.ID == instance.ID }); i >= 0 {
		return context.AfterFunc(r.entries[i].timedOut, f)
	}
	return func() bool { return false }
}

func (r *Registry) view() view {
	v := view{From: r.id, Settings: settings.Process.Changes()}
	select {
	case <-r.warm:
		v.List = append(List{}, r.List()...)
	default:
	}
	return v
}
