package locator

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/internal/socket"
)

// A Registry is a gateway's end of the locator.
type Registry struct {
	id       string
	expected []string
	accept   func(Registration) error
	warm     chan struct{}
	warmed   func()
	changed  broadcast.Signal

	mu       sync.Mutex
	entries  map[string]*entry       // by id
	services map[string]Registration // the latest of each service, kept while it is down
	list     List
}

type entry struct {
	Registration
	heard  context.Context // ends if the instance falls silent
	silent context.CancelFunc
}

// NewRegistry returns a registry that warms up for one heartbeat, or until each expected service is
// ready. Accept is called with each service's first or changed routes, and may refuse them.
func NewRegistry(expected []string, accept func(Registration) error) *Registry {
	r := &Registry{id: rand.Text(), expected: expected, accept: accept, warm: make(chan struct{}), entries: map[string]*entry{}, services: map[string]Registration{}}
	r.warmed = sync.OnceFunc(func() { close(r.warm); r.changed.Notify() })
	time.AfterFunc(heartbeat, r.warmed)
	return r
}

// Warm is closed once an instance's absence from the list means that it is down.
func (r *Registry) Warm() <-chan struct{} { return r.warm }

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

// Service returns what a service last said of itself when it was ready.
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
		pending := slices.ContainsFunc(r.list, func(i Instance) bool { return !holds(r.entries[i.ID].Registration) })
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

// OnSilence calls f if the instance stops its heartbeats without closing its socket. Nothing else
// would end the requests that it holds.
func (r *Registry) OnSilence(instance Instance, f func()) (stop func() bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e := r.entries[instance.ID]; e != nil {
		return context.AfterFunc(e.heard, f)
	}
	return func() bool { return false }
}

// ServeHTTP takes one instance's heartbeats. It checks no credentials.
func (r *Registry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	socket.Serve(w, req, func(ctx context.Context, conn *socket.Conn) error {
		e := newEntry()
		defer r.remove(e)
		quiet := time.NewTimer(silence)
		defer quiet.Stop()
		for changed, set := r.changed.Next(), settings.Process.Changed(); ; {
			select {
			case frame := <-conn.Frames:
				var beat Registration
				if err := socket.Decode(frame, &beat); err != nil {
					return err
				}
				if err := r.update(e, beat); err != nil {
					return err
				}
				quiet.Reset(silence)
			case <-changed:
			case <-set:
			case <-quiet.C:
				r.remove(e)
				e.silent()
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
			changed, set = r.changed.Next(), settings.Process.Changed()
			if err := conn.Send(r.view()); err != nil {
				return err
			}
		}
	})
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

func newEntry() *entry {
	e := new(entry)
	e.heard, e.silent = context.WithCancel(context.Background())
	return e
}

func (r *Registry) update(e *entry, beat Registration) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entries[beat.ID] == e && reflect.DeepEqual(e.Registration, beat) {
		return nil
	}
	settings.Process.Merge(beat.Settings)
	if beat.Ready {
		if err := r.accept(beat); err != nil {
			return err
		}
		r.services[beat.Service] = beat
	}
	if r.entries[e.ID] == e {
		delete(r.entries, e.ID) // A static entry's process may have been replaced.
	}
	e.Registration, r.entries[beat.ID] = beat, e
	r.relist()
	return nil
}

func (r *Registry) remove(e *entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.entries[e.ID] == e {
		delete(r.entries, e.ID)
		r.relist()
	}
}

func (r *Registry) relist() {
	var list List
	for _, e := range r.entries {
		list = append(list, e.Instance)
	}
	r.list = sorted(list)
	if !slices.ContainsFunc(r.expected, func(name string) bool { return len(r.list.Of(name).Ready()) == 0 }) {
		r.warmed()
	}
	r.changed.Notify()
}
