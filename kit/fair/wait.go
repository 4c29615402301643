package fair

import (
	"cmp"
	"context"
	"slices"
	"time"
)

type waiter struct {
	client, subject *share
	done            chan struct{}
	release         func() // set before done is closed, unless the waiter is refused
}

// Wait is Take for one, but waits for its turn, until ctx ends or the pool's patience does. Clients take turns
// (round robin), however many calls each has waiting. Within a client, so do subjects. A subject, such as the
// account that a sign-in names, tells apart people who share an address, and gains a client nothing over others.
func (p *Pool) Wait(ctx context.Context, subject string) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w := p.join(clientIn(ctx), subject)
	if p.limits.Patience > 0 {
		defer time.AfterFunc(p.limits.Patience, func() { p.giveUp(w) }).Stop()
	}
	select {
	case <-w.done:
	case <-ctx.Done():
		p.giveUp(w)
	}
	switch {
	case w.release == nil:
		return nil, cmp.Or(ctx.Err(), p.refusal())
	case ctx.Err() != nil:
		w.release()
		return nil, ctx.Err()
	}
	return w.release, nil
}

func (p *Pool) join(client, subject string) *waiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := &waiter{client: p.shareOf(owner{client: client}), subject: p.shareOf(owner{client, subject, true}), done: make(chan struct{})}
	w.client.waiting++
	w.subject.waiting++
	p.waiters = append(p.waiters, w)
	if p.fits(w.client, 1) { // Nobody who waits already can fit.
		p.giveTurn(w)
	} else if p.limits.Queue > 0 && len(p.waiters) > p.limits.Queue {
		p.dismiss(p.greediest())
	}
	return w
}

func (p *Pool) giveUp(w *waiter) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dismiss(w)
}

// giveTurns serves first the waiter whose client, and then whose subject, has gone longest without a turn.
func (p *Pool) giveTurns() {
	for {
		var next *waiter
		for _, w := range p.waiters {
			if p.fits(w.client, 1) && (next == nil || cmp.Or(w.client.lastTurn-next.client.lastTurn, w.subject.lastTurn-next.subject.lastTurn) < 0) {
				next = w
			}
		}
		if next == nil {
			return
		}
		p.giveTurn(next)
	}
}

func (p *Pool) giveTurn(w *waiter) {
	p.held++
	p.clock++
	for _, s := range []*share{w.client, w.subject} {
		s.held, s.lastTurn = s.held+1, p.clock
	}
	w.release = p.releaser(1, w.client, w.subject)
	p.dismiss(w)
}

// greediest returns the newest waiter of the client, and then of the subject, that has the most waiting.
func (p *Pool) greediest() *waiter {
	most := p.waiters[0]
	for _, w := range p.waiters {
		if cmp.Or(w.client.waiting-most.client.waiting, w.subject.waiting-most.subject.waiting) >= 0 {
			most = w
		}
	}
	return most
}

// dismiss ends a wait, unless it has ended.
func (p *Pool) dismiss(w *waiter) {
	i := slices.Index(p.waiters, w)
	if i < 0 {
		return
	}
	p.waiters = slices.Delete(p.waiters, i, i+1)
	for _, s := range []*share{w.client, w.subject} {
		s.waiting--
		p.forget(s)
	}
	close(w.done)
}
