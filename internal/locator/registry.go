package locator

import (
	"context"
	"crypto/rand"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/settings"
)

// A Router sends requests where the registry says. The registry makes one call at a time.
type Router interface {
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

	mu       sync.Mutex
	entries  []*entry                // the oldest first
	services map[string]Registration // kept while a service is down
	list     List
}

type entry struct {
	Registration
	accepted bool            // it has been ready, so the router has checked its routes
	timedOut context.Context // ends if its heartbeats stop
	timeOut  context.CancelFunc
}

func newEntry() *entry {
	e := new(entry)
	e.timedOut, e.timeOut = context.WithCancel(context.Background())
	return e
}

// NewRegistry returns a registry that warms up for one heartbeat interval, or until each expected
// service is ready.
func NewRegistry(expected []string, router Router) *Registry {
	r := &Registry{
		id: rand.Text(), started: time.Now(), expected: expected, router: router,
		warm: make(chan struct{}), complete: make(chan struct{}), services: map[string]Registration{},
	}
	r.markWarm = sync.OnceFunc(func() { close(r.warm); r.changed.Notify() })
	time.AfterFunc(heartbeatInterval, func() { r.markWarm(); close(r.complete) })
	return r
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

// update takes a heartbeat, or returns why the instance is refused.
func (r *Registry) update(e *entry, heartbeat Registration) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A new gateway lets the other instances register first, so that a route goes back to the service
	// that had it, and not to one that was refused for it.
	if heartbeat.WasRefused && time.Since(r.started) < heartbeatTimeout {
		heartbeat.Ready = false
	}
	if heartbeat.Ready {
		if err := r.router.Check(heartbeat); err != nil {
			return err
		}
	}
	listed := slices.Contains(r.entries, e)
	if listed && reflect.DeepEqual(e.Registration, heartbeat) {
		return nil
	}
	settings.Process.Merge(heartbeat.Settings)

	// The instance may have an entry from an earlier connection, and a static entry may have a new process.
	if !listed || e.ID != heartbeat.ID {
		r.entries = slices.DeleteFunc(r.entries, func(other *entry) bool { return other == e || other.ID == heartbeat.ID })
		r.entries, e.accepted = append(r.entries, e), false
	}
	e.Registration, e.accepted = heartbeat, e.accepted || heartbeat.Ready
	r.publish()
	return nil
}

func (r *Registry) remove(e *entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.Index(r.entries, e); i >= 0 {
		r.entries = slices.Delete(r.entries, i, i+1)
		r.publish()
	}
}

// publish derives the list, the services and the routes from the entries.
func (r *Registry) publish() {
	var list List
	var accepted []Registration
	alive := map[string]Registration{}
	for _, e := range r.entries {
		if list = append(list, e.Instance); !e.accepted {
			continue
		}
		accepted = append(accepted, e.Registration)
		service := e.Registration
		service.Routes = slices.Concat(alive[e.Service].Routes, e.Routes)
		slices.Sort(service.Routes)
		service.Routes, service.Ready = slices.Compact(service.Routes), true
		alive[e.Service] = service
	}
	r.list = sorted(list)
	maps.Copy(r.services, alive)
	slices.SortFunc(accepted, func(a, b Registration) int { return compare(a.Instance, b.Instance) })
	r.router.Update(r.services, accepted)
	if !slices.ContainsFunc(r.expected, func(name string) bool { return len(r.list.Of(name).Ready()) == 0 }) {
		r.markWarm()
	}
	r.changed.Notify()
}
