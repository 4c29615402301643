package console

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

// A sample is what happened between two surveys.
type sample struct {
	Time    int64   `json:"time"` // in Unix milliseconds
	Seconds float64 `json:"seconds"`

	// By service. Requests are counted at the gateways, which also see those for a service that is down.
	Requests    map[string]float64 `json:"requests"`
	Errors      map[string]float64 `json:"errors"`
	Millis      map[string]float64 `json:"millis"` // the 95th percentile
	StoreErrors map[string]float64 `json:"storeErrors"`

	// By "caller>callee". Only mode sync has any.
	Calls       map[string]float64 `json:"calls"`
	FailedCalls map[string]float64 `json:"failedCalls"`

	Appended map[string]int64 `json:"appended"` // by log
	Applied  map[string]int64 `json:"applied"`  // by consumer
	Lag      map[string]int64 `json:"lag"`      // by consumer, where it is known
}

// measure takes in the readings, and returns what has changed since the last ones.
func (p *picture) measure(readings map[string]*reading, now time.Time) sample {
	s := sample{
		Time: now.UnixMilli(), Seconds: now.Sub(cmp.Or(p.measured, now)).Seconds(),
		Requests: map[string]float64{}, Errors: map[string]float64{}, Millis: map[string]float64{}, StoreErrors: map[string]float64{},
		Calls: map[string]float64{}, FailedCalls: map[string]float64{}, Lag: map[string]int64{},
	}
	heads, offsets := map[string]eventstore.Offsets{}, map[string]eventstore.Offsets{}
	buckets, kept := map[string]map[float64]float64{}, map[string]*reading{}
	states, alive := map[string]string{}, map[string]bool{}
	for _, in := range p.instances {
		r, last := readings[in.metrics], p.readings[in.metrics]
		kept[in.metrics] = cmp.Or(r, last)
		in.inferState(r)
		alive[in.service] = alive[in.service] || in.State == supervisor.Up
		if r == nil {
			continue
		}
		if last != nil {
			s.count(in.service, r.since(last), buckets)
		}
		for log, offsets := range r.heads {
			keepHighest(heads, log, offsets)
		}
		for name, state := range r.states {
			// No offsets means that it has applied nothing, unless it is waiting for the store that has them.
			if r.offsets[name] != nil || state != "waiting" {
				keepHighest(offsets, name, r.offsets[name])
			}
			// Only a partition's owner knows that an event is failing.
			if states[name] != "failing" {
				states[name], p.consumer(name).log = state, r.logs[name]
			}
		}
	}
	for service, within := range buckets {
		if millis, ok := percentile(within, 0.95); ok {
			s.Millis[service] = millis
		}
	}
	s.Appended, s.Applied = advance(p.heads, heads), advance(p.offsets, offsets)
	for name, c := range p.consumers {
		if service, _, _ := strings.Cut(name, "/"); alive[service] {
			c.state = cmp.Or(states[name], c.state) // A slow response is no death.
		} else {
			c.state = "down"
		}
		if p.offsets[name] != nil && len(p.heads[c.log]) > 0 {
			s.Lag[name] = distance(p.offsets[name], p.heads[c.log])
		}
	}
	p.readings, p.measured = kept, now
	return s
}

// inferState sets the state of an instance that no gateway or supervisor lists, by whether it responds.
func (in *instance) inferState(r *reading) {
	switch {
	case r != nil && !in.confirmed:
		in.State, in.Memory = supervisor.Up, r.memory
	case r != nil:
		in.Memory = r.memory
	case !in.confirmed || in.State == supervisor.Down:
		in.State, in.PID, in.Memory = supervisor.Down, 0, 0
	}
}

// since returns how far each counter has grown. One that has shrunk belongs to a new process.
func (r *reading) since(last *reading) map[counter]float64 {
	grown := map[counter]float64{}
	for key, value := range r.counters {
		if grown[key] = value - last.counters[key]; grown[key] < 0 {
			return r.counters
		}
	}
	return grown
}

func (s *sample) count(service string, grown map[counter]float64, buckets map[string]map[float64]float64) {
	for key, n := range grown {
		atGateway := service == gatewayName && key.of != gatewayName && key.of != "" // Not the console's own requests.
		switch {
		case key.kind == requests && atGateway:
			s.Requests[key.of] += n
		case key.kind == failedRequests && atGateway:
			s.Errors[key.of] += n
		case key.kind == respondedWithin && atGateway:
			if buckets[key.of] == nil {
				buckets[key.of] = map[float64]float64{}
			}
			buckets[key.of][key.bound] += n
		case key.kind == calls:
			s.Calls[service+">"+key.of] += n
		case key.kind == failedCalls:
			s.FailedCalls[service+">"+key.of] += n
		case key.kind == failedStoreCalls:
			s.StoreErrors[service] += n
		}
	}
}

// percentile estimates milliseconds from a histogram, as Prometheus does: evenly within a bucket.
func percentile(within map[float64]float64, share float64) (millis float64, ok bool) {
	rank := share * within[math.Inf(1)]
	var lower, below float64
	for _, bound := range slices.Sorted(maps.Keys(within)) {
		if within[bound] >= rank && rank > 0 {
			if math.IsInf(bound, 1) {
				return 1000 * lower, true
			}
			return 1000 * (lower + (bound-lower)*(rank-below)/(within[bound]-below)), true
		}
		lower, below = bound, within[bound]
	}
	return 0, false
}

// advance replaces the known offsets with fresh ones, and returns how far each has moved.
func advance(known, fresh map[string]eventstore.Offsets) (moved map[string]int64) {
	moved = map[string]int64{}
	for name, offsets := range fresh {
		if len(known[name]) > 0 {
			moved[name] = distance(known[name], offsets)
		}
		known[name] = offsets
	}
	return moved
}

func distance(from, to eventstore.Offsets) (events int64) {
	for partition, offset := range to {
		events += max(0, offset-from[partition])
	}
	return events
}
