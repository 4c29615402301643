package eventstore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
)

// ErrNothingToSkip means that this process knows of no event on which the consumer fails.
var ErrNothingToSkip = errors.New("no event is failing")

// An order is one entry in a consumer's control log. That is a row of slots like any partition, so
// every process that runs the consumer reads the same orders, now and after a restart.
type order struct {
	Kind       string    `json:"kind"` // pause, resume, skip, rebuild, built or dropped
	Generation int       `json:"generation,omitempty"`
	Skip       []Failure `json:"skip,omitempty"`
	Time       time.Time `json:"time"`
}

// orders is what a control log adds up to.
type orders struct {
	slot    int64
	paused  bool
	skipped []Failure

	// Generations: the oldest that has rows, the one to read, and the one that a rebuild is filling.
	oldest, serving, newest int
}

func (o orders) with(next order) orders {
	o.slot++
	switch next.Kind {
	case "pause", "resume":
		o.paused = next.Kind == "pause"
	case "skip":
		o.skipped = slices.Concat(o.skipped, next.Skip)
	case "rebuild":
		o.newest = next.Generation
	case "built":
		o.serving = next.Generation
	case "dropped":
		o.oldest = next.Generation + 1
	}
	return o
}

func (o orders) rebuilding() bool { return o.newest != o.serving }

func (o orders) skips(generation int, eventID string) bool {
	return slices.ContainsFunc(o.skipped, func(f Failure) bool { return f.Generation == generation && f.ID == eventID })
}

// control is this process's view of a control log.
type control struct {
	mu      sync.Mutex
	orders  orders
	changed broadcast.Signal
}

func (c *control) current() orders {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.orders
}

// take adds an order, unless someone already has.
func (c *control) take(stored Commit) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if stored.Number != c.orders.slot+1 {
		return nil
	}
	var next order
	if err := json.Unmarshal(stored.Data, &next); err != nil {
		return fmt.Errorf("order %d is damaged: %w", stored.Number, err)
	}
	c.orders = c.orders.with(next)
	c.changed.Notify()
	return nil
}

// Pause stops the consumer until [Consumer.Resume]. Like every order it is stored, and other processes
// obey it within a second, or at once if they are given it too.
func (c *Consumer) Pause(ctx context.Context) error {
	return c.give(ctx, order{Kind: "pause"}, func(o orders) bool { return !o.paused })
}

// Resume undoes [Consumer.Pause].
func (c *Consumer) Resume(ctx context.Context) error {
	return c.give(ctx, order{Kind: "resume"}, func(o orders) bool { return o.paused })
}

// Skip passes over the events on which handlers are failing in this process, and records that. A
// rebuild tries them again.
func (c *Consumer) Skip(ctx context.Context) error {
	_, failing, err := c.standing(ctx)
	if err != nil {
		return err
	}
	if len(failing) == 0 {
		return ErrNothingToSkip
	}
	for i := range failing {
		failing[i].Time = time.Now().UTC()
	}
	return c.give(ctx, order{Kind: "skip", Skip: failing}, func(o orders) bool {
		return slices.ContainsFunc(failing, func(f Failure) bool { return !o.skips(f.Generation, f.ID) })
	})
}

// Rebuild starts to fill a new generation of the tables from the first event, unless one is being
// filled. The old one serves until the new one has caught up, and is then dropped.
func (c *Consumer) Rebuild(ctx context.Context) error {
	now, err := c.readOrders(ctx)
	if err != nil {
		return err
	}
	next := now.serving + 1
	return c.give(ctx, order{Kind: "rebuild", Generation: next}, func(o orders) bool { return o.newest < next })
}

// give appends an order, unless those before it have made it needless.
func (c *Consumer) give(ctx context.Context, next order, needed func(orders) bool) error {
	next.Time = time.Now().UTC()
	data := mustJSON(next)
	for {
		before, err := c.readOrders(ctx)
		if err != nil || !needed(before) {
			return err
		}
		held, err := c.store.Append(ctx, c.orderSlot(before.slot+1), data)
		if err != nil {
			return fmt.Errorf("%w: %v", ErrOutcomeUnknown, err) //nolint:errorlint // The cause must not match as a plain failure.
		}
		if err := c.control.take(Commit{before.slot + 1, held}); err != nil || bytes.Equal(held, data) {
			return err
		}
	}
}

func (c *Consumer) readOrders(ctx context.Context) (orders, error) {
	for {
		before := c.control.current()
		page, err := c.store.Commits(ctx, c.orderSlot(before.slot+1), pageOfCommits)
		for _, stored := range page {
			err = errors.Join(err, c.control.take(stored))
		}
		if err != nil || c.control.current().slot == before.slot {
			return before, err
		}
	}
}

func (c *Consumer) orderSlot(number int64) Slot { return Slot{Log: "orders:" + c.name, Number: number} }
