package locator

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/settings"
)

// update takes a heartbeat, or returns why the instance is refused.
func (r *Registry) update(e *entry, heartbeat Registration) error {
	// A new gateway lets the other instances register first, so that a route or a name goes back to the
	// service that had it, and not to one that was refused for it.
	if heartbeat.WasRefused && time.Since(r.started) < heartbeatTimeout {
		heartbeat.Ready = false
	}
	settled := e.settled && e.ID == heartbeat.ID
	if heartbeat.Ready && !settled {
		turn, _ := r.admitting.LoadOrStore(heartbeat.Service, make(chan struct{}, 1))
		turn.(chan struct{}) <- struct{}{}
		defer func() { <-turn.(chan struct{}) }()
		var err error
		if settled, err = r.router.Admit(heartbeat, r.peersOf(e, heartbeat)); err != nil {
			return err
		}
	}
	return r.record(e, heartbeat, settled)
}

func (r *Registry) peersOf(e *entry, heartbeat Registration) (peers []Registration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, other := range r.entries {
		if other != e && other.settled && other.Service == heartbeat.Service && other.ID != heartbeat.ID {
			peers = append(peers, other.Registration)
		}
	}
	return peers
}

func (r *Registry) record(e *entry, heartbeat Registration, settled bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if heartbeat.Ready {
		if err := r.router.Check(heartbeat); err != nil {
			return err
		}
	}
	e.settled = settled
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
