package sim

import (
	"syscall"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

// send takes a packet through the faults that are on its way.
func (c *conn) send(p packet) {
	w, from, to := c.owner.world, c.owner.name, c.peer.owner.name
	if p.arrives = time.Now().Add(w.between(latency, 5*latency)); c.owner.thawed != nil {
		p.heldBy = append(p.heldBy, c.owner.thawed)
	}
	if c.lost || c.peer.err != nil {
		return
	}
	if c.spared {
		c.peer.receive(p)
		return
	}
	for _, f := range w.faults {
		switch {
		case f.is(proxy.Delay) && f.covers(from, to):
			f.hit, p.arrives = true, p.arrives.Add(f.by)
		case f.is(proxy.Stall) && f.covers(from, to):
			f.hit, p.heldBy = true, append(p.heldBy, f.repaired)
		case f.is(proxy.BlackHole) && f.covers(from, to), f.is(proxy.LoseResponses) && !c.dialed && f.covers(to, from):
			f.hit, c.lost = true, true
			go c.resetAfter(f)
			return
		case f.Class == schedule.Connections && (f.from == from || f.from == to) && p.end == nil && w.strikes(f, "connection"):
			p.data = p.data[:min(len(p.data), w.dice.IntN(2*len(p.data)+1))] // Half of the time, all of it arrives.
			if len(p.data) > 0 {
				c.peer.receive(p)
			}
			c.peer.receive(packet{end: syscall.ECONNRESET})
			c.reset()
			return
		}
	}
	c.peer.receive(p)
}

func (c *conn) resetAfter(f *fault) {
	<-f.repaired
	time.Sleep(proxy.ResetDelay)
	c.owner.world.mu.Lock()
	defer c.owner.world.mu.Unlock()
	c.reset()
	c.peer.reset()
}
