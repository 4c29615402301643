package sim

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/ops/chaos"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/token"
)

const (
	instances = 2 // of each service, and of the gateway

	// maxDrift is how far each machine's clock is wrong for the whole run, either way.
	maxDrift = 100 * time.Millisecond
)

// A world is all that a run simulates. It is the [chaos.Simulator].
type world struct {
	Config
	dir    string
	dog    *watchdog
	secret []byte
	token  string   // an operator's
	nodes  []*node  // the system's
	people *process // users, outside consumers and the operator
	print  func(source, line string)

	// mu guards all that changes in the simulation's own types. Nobody waits while holding it, because simulated time
	// stands still while a goroutine waits for a mutex.
	mu        sync.Mutex
	dice      *mathrand.Rand
	processes []*process
	listeners map[string]*listener // by address
	stores    map[string]*memory.Store
	blobs     map[string][]byte
	faults    []*fault       // those in force
	struck    map[string]int // by kind, the single writes and connections
}

// A node is a machine, which runs one instance. During a recycle it has two processes.
type node struct {
	name, service string
	number        int
	drift         time.Duration
	serving       *process // nil while it is down
}

func newWorld(config Config, dir string, dog *watchdog) *world {
	w := &world{
		Config: config, dir: dir, dog: dog, secret: []byte(rand.Text()), dice: mathrand.New(mathrand.NewPCG(config.Seed, 6)),
		listeners: map[string]*listener{}, stores: map[string]*memory.Store{}, blobs: map[string][]byte{}, struck: map[string]int{},
	}
	w.token = token.NewKeys(w.secret).Scoped(token.Operator, 365*24*time.Hour)
	w.people = w.newProcess(&node{name: "clients"})
	for _, service := range append(w.services(), gatewayName) {
		for number := 1; number <= instances; number++ {
			drift := w.between(-maxDrift, maxDrift)
			w.nodes = append(w.nodes, &node{name: fmt.Sprintf("%s/%d", service, number), service: service, number: number, drift: drift})
		}
		if service != gatewayName && !slices.Contains(storeless, service) {
			w.stores[service] = memory.New()
		}
	}
	return w
}

// between needs mu, once the world runs.
func (w *world) between(least, most time.Duration) time.Duration {
	return least + time.Duration(w.dice.Int64N(int64(most-least)))
}

func (w *world) simulation() chaos.Simulation {
	s := chaos.Simulation{System: w, Shape: w.shape(), Token: w.token, Nights: w.Nights, Patience: w.Patience, UserURLs: gatewayURLs("")}
	s.OperatorURLs, s.Skew = gatewayURLs(operatorPrefix), 2*(maxDrift+schedule.MaxJump)
	for _, guest := range w.Guests {
		s.Guests = append(s.Guests, guest.Guest)
	}
	return s
}

// shape tells the schedule what there is to break.
func (w *world) shape() schedule.Shape {
	shape := schedule.Shape{Stores: map[string][]string{}}
	for pair := range slices.Chunk(w.nodes, instances) {
		service, a, b := pair[0].service, pair[0].name, pair[1].name
		shape.Instances = append(shape.Instances, []string{a, b})
		if w.stores[service] != nil {
			shape.Disks, shape.Stores[service] = append(shape.Disks, []string{a, b}), []string{a, b}
		}
		for _, n := range pair {
			shape.Links = append(shape.Links, []string{"all → " + n.name}, []string{n.name + " → all"})
			if service == gatewayName {
				shape.Links = append(shape.Links, []string{"clients → " + n.name}, []string{n.name + " → clients"})
			}
		}
		if service != gatewayName {
			split := []string{a + " → gateway/1", b + " → gateway/2"} // Each partition then has two writers.
			shape.Links = append(shape.Links, split, split, []string{a + " → " + b}, []string{a + " → gateway/1", a + " → gateway/2"})
		}
	}
	return shape
}

// Boot implements [chaos.Simulator].
func (w *world) Boot(ctx context.Context, output func(source, line string)) error {
	w.print = output
	return w.startAll(ctx)
}

// end returns when the goroutines of all processes have, as a bubble requires.
func (w *world) end() {
	w.killAll()
	w.people.kill()
	time.Sleep(5 * time.Minute)
	for _, p := range w.processes {
		p.forget()
	}
}
