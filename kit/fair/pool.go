package fair

import (
	"context"
	"sync"
	"time"

	"github.com/chirper/chirper/kit"
)

// Limits describe a pool.
type Limits struct {
	// What names the thing counted, in the plural. A refusal says "too many" of it.
	What string

	// Size is how much is given out first come, first served.
	Size int

	// Reserve is how much more there is for light clients. A client is light while it holds no more than an
	// eighth of Size, and no more than is left of the reserve. So each leaves some for the next.
	Reserve int

	// Queue is how many may wait. Beyond it, the client with the most waiting loses its newest. Zero is no limit.
	Queue int

	// Patience is how long one may wait before it is refused. Zero is no limit.
	Patience time.Duration
}

// A Pool is an amount of something that clients hold for a while. Its refusals are [kit.Overloaded].
type Pool struct {
	limits Limits

	mu      sync.Mutex
	held    int
	shares  map[owner]*share
	waiters []*waiter // the oldest first
	clock   int       // counts the turns given
}

// An owner is a client, or one subject of a client.
type owner struct {
	client, subject string
	ofSubject       bool
}

// A share exists while its owner holds or awaits anything.
type share struct {
	owner         owner
	held, waiting int
	lastTurn      int // by the pool's clock
}

// NewPool returns a pool of which nothing is held.
func NewPool(limits Limits) *Pool { return &Pool{limits: limits, shares: map[owner]*share{}} }

// Take gives n to the context's client at once, or refuses. Release may be called more than once.
func (p *Pool) Take(ctx context.Context, n int) (release func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	client := p.shareOf(owner{client: clientIn(ctx)})
	if !p.fits(client, n) {
		p.forget(client)
		return nil, p.refusal()
	}
	p.held, client.held = p.held+n, client.held+n
	return p.releaser(n, client), nil
}

func (p *Pool) fits(client *share, n int) bool {
	left := p.limits.Size + p.limits.Reserve - p.held
	return p.held+n <= p.limits.Size || client.held+n <= min(left, max(1, p.limits.Size/8))
}

func (p *Pool) releaser(n int, shares ...*share) func() {
	return sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.held -= n
		for _, s := range shares {
			s.held -= n
			p.forget(s)
		}
		p.giveTurns()
	})
}

func (p *Pool) shareOf(o owner) *share {
	if p.shares[o] == nil {
		p.shares[o] = &share{owner: o, lastTurn: p.clock}
	}
	return p.shares[o]
}

func (p *Pool) forget(s *share) {
	if s.held == 0 && s.waiting == 0 && p.shares[s.owner] == s {
		delete(p.shares, s.owner)
	}
}

func (p *Pool) refusal() error {
	return kit.Overloaded.Errorf("there are too many %s at once", p.limits.What)
}
