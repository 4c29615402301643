package sim

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

const (
	databaseName = "database"

	// maxLateness is how long after its failure a write may still land.
	maxLateness = 3 * time.Second
)

var (
	errNoResponse = fmt.Errorf("the simulated database is %w", eventstore.ErrUnavailable)
	errFull       = fmt.Errorf("%w: %w: the simulated disk is full", eventstore.ErrUnavailable, eventstore.ErrUnwritable)
)

// A statement is one call as the database runs it. It may run after its caller has given up, or has died.
type statement func(context.Context) error

// read carries a statement to the database, and its result back. That takes time, in which others get their turns.
func (p *process) read(ctx context.Context, run statement) error {
	if !p.awake() || ctx.Err() != nil {
		return errors.Join(errNoResponse, ctx.Err())
	}
	w := p.world
	w.dog.ticks.Add(1)
	w.mu.Lock()
	cut, stall := w.faultBetween(proxy.Cut, p.name, databaseName), w.faultBetween(proxy.Stall, p.name, databaseName)
	took, runsFirst := w.between(latency, 10*latency), w.dice.IntN(2) == 0
	w.mu.Unlock()
	if stall != nil {
		select {
		case <-stall.repaired:
		case <-ctx.Done():
			return errors.Join(errNoResponse, ctx.Err())
		}
	}
	if cut != nil {
		run = func(context.Context) error { return errNoResponse }
	}
	var err error
	if runsFirst {
		err = run(context.Background())
	}
	if time.Sleep(took); !runsFirst {
		err = run(context.Background())
	}
	if !p.awake() {
		return errNoResponse
	}
	return err
}

// write is read for a statement that changes a commit, rows or a blob. If it can be torn, half does a part of it.
func (p *process) write(ctx context.Context, what string, whole, half statement) error {
	return p.read(ctx, func(ctx context.Context) error {
		switch fate, lateness := p.fateOfWrite(what, half != nil); fate {
		case "":
			return whole(ctx)
		case "fill":
			return errFull
		case "ambiguous":
			_ = whole(ctx)
		case "torn":
			_ = half(ctx)
		case "late":
			time.AfterFunc(lateness, func() { _ = whole(ctx) })
		}
		return errNoResponse
	})
}

// fateOfWrite returns the action of the fault that strikes, if one does.
func (p *process) fateOfWrite(what string, tears bool) (action string, lateness time.Duration) {
	w := p.world
	w.mu.Lock()
	defer w.mu.Unlock()
	if f := w.faultOn(schedule.Disk, p.name); f != nil {
		f.hit = true
		return f.Action, 0
	}
	if f := w.faultOn(schedule.Writes, p.name); f != nil && (tears || f.Action != "torn") && !p.dead && w.strikes(f, what) {
		return f.Action, w.between(0, maxLateness)
	}
	return "", 0
}
