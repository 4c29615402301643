package sim

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

// A process is a set of goroutines that share a clock, connections and a fate. It is their [machine.Simulated].
//
// A goroutine can't be stopped from outside. So a process that is frozen or killed runs on, but nothing that it does
// reaches the network or a database, and nothing reaches it.
type process struct {
	*node
	world     *world
	transport *http.Transport
	labels    label
	listener  *listener
	stop      context.CancelFunc // asks it to drain
	ended     chan struct{}
	err       error // that it ended with

	dead   bool
	thawed chan struct{} // nil unless it is frozen
	conns  map[*conn]bool
}

func (w *world) newProcess(n *node) *process {
	p := &process{node: n, world: w, stop: func() {}, ended: make(chan struct{}), conns: map[*conn]bool{}}
	p.transport = &http.Transport{DialContext: p.dialContext, MaxIdleConnsPerHost: 256, DisableCompression: true}
	w.processes = append(w.processes, p)
	return p
}

// spawn starts a process, which gets its node's new connections from then on.
func (w *world) spawn(n *node) *process {
	w.mu.Lock()
	defer w.mu.Unlock()
	p, generation := w.newProcess(n), len(w.processes)
	if n.service == gatewayName {
		generation = 0 // Everyone knows a gateway by one address.
	}
	ctx, stop := context.WithCancel(context.Background())
	n.serving, p.stop, p.listener = p, stop, p.listen(address(n.service, n.number, generation))
	go func() {
		defer close(p.ended)
		p.enter()
		if p.err = p.serve(ctx, p.listener); ctx.Err() == nil {
			p.say(fmt.Sprintf("is down (%v)", p.err))
		}
		p.kill()
	}()
	return p
}

func (p *process) say(line string) {
	p.world.mu.Lock()
	dead := p.dead
	p.world.mu.Unlock()
	if !dead {
		p.world.print(p.name, line)
	}
}

// kill closes the process's connections as its kernel would. Its goroutines then wind down unheard.
func (p *process) kill() {
	p.world.mu.Lock()
	if p.dead = true; p.serving == p {
		p.serving = nil
	}
	if p.listener != nil {
		p.listener.close()
	}
	for c := range p.conns {
		c.close()
	}
	p.world.mu.Unlock()
	p.stop()
	p.thaw()
}

func (p *process) drain() {
	p.thaw()
	p.stop()
	<-p.ended
}

func (p *process) freeze() {
	p.world.mu.Lock()
	defer p.world.mu.Unlock()
	if p.thawed == nil {
		p.thawed = make(chan struct{})
	}
}

func (p *process) thaw() {
	p.world.mu.Lock()
	defer p.world.mu.Unlock()
	if p.thawed != nil {
		close(p.thawed)
		p.thawed = nil
	}
}

// awake waits while the process is frozen, whatever its deadlines are. It reports whether the process lives.
func (p *process) awake() bool {
	for {
		p.world.mu.Lock()
		thawed, dead := p.thawed, p.dead
		p.world.mu.Unlock()
		if thawed == nil {
			return !dead
		}
		<-thawed
	}
}

// Now implements [machine.Simulated].
func (p *process) Now() time.Time {
	p.world.mu.Lock()
	defer p.world.mu.Unlock()
	now := time.Now().Add(p.drift)
	if jump := p.world.faultOn(schedule.Clock, p.name); jump != nil {
		jump.hit = true
		return now.Add(jump.by)
	}
	return now
}

// RoundTrip implements [machine.Simulated].
func (p *process) RoundTrip(r *http.Request) (*http.Response, error) {
	p.awake()
	return p.transport.RoundTrip(r)
}
