package eventstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"
)

// A Status is how a consumer is doing.
type Status struct {
	Name string `json:"name"`
	Log  string `json:"log"`
	Kind string `json:"kind,omitempty"` // "projection" or "reactor"

	// State is "running", "catching-up", "rebuilding", "paused", "waiting" (for its source or its store)
	// or "failing". The operator's API adds "down".
	State   string  `json:"state"`
	Lag     int64   `json:"lag"` // in events; 0 while its source or its store is away, when it is unknown
	Offsets Offsets `json:"offsets"`
	Heads   Offsets `json:"heads"`
	Error   string  `json:"error,omitempty"` // what holds it up now

	Generation int       `json:"generation"` // of the tables that serve
	Rebuild    *Rebuild  `json:"rebuild,omitempty"`
	Failing    []Failure `json:"failing,omitempty"`
	Skipped    []Failure `json:"skipped,omitempty"`
	LastError  *Failure  `json:"lastError,omitempty"` // in this process, even if it has passed

	// Restarted is the last time that it began again by itself, because its source had lost history. The
	// Generation is the one that was given up.
	Restarted *Failure `json:"restarted,omitempty"`

	Verifying *Verification `json:"verifying,omitempty"` // in this process
}

// A Rebuild is a generation that is being filled.
type Rebuild struct {
	Generation int   `json:"generation"`
	Lag        int64 `json:"lag"`
}

// A Failure is an error in one partition.
type Failure struct {
	Generation int       `json:"generation"`
	Partition  int       `json:"partition"`
	Error      string    `json:"error"`
	Time       time.Time `json:"time"` // when it last happened, or was skipped

	// These name the event, if the fault lies with one.
	ID     string `json:"id,omitempty"`
	Type   string `json:"type,omitempty"`
	Key    string `json:"key,omitempty"`
	Offset int64  `json:"offset,omitempty"`
}

// An eventError is a handler's error, with the event that it was given.
type eventError struct {
	Event
	error
}

func blame(e Event, err error) error {
	if err == nil {
		return nil
	}
	return &eventError{e, fmt.Errorf("%s at offset %d:%d: %w", e.Type, e.Partition, e.Offset, err)}
}

func (e *eventError) Unwrap() error { return e.error }

// noteFailure keeps an error as the last one. Unless it is an outage, which says nothing of the event or
// the handler, it is also logged, and kept as what holds up its place.
func (c *Consumer) noteFailure(p place, err error) {
	f := Failure{Generation: p.generation, Partition: p.partition, Error: fmt.Sprint(err), Time: time.Now().UTC()}
	outages := []error{ErrUnavailable, ErrOutcomeUnknown, ErrBusy, context.DeadlineExceeded}
	if !slices.ContainsFunc(outages, func(outage error) bool { return errors.Is(err, outage) }) {
		if e, ok := errors.AsType[*eventError](err); ok {
			f.ID, f.Type, f.Key, f.Offset = e.ID, e.Type, e.Key, e.Offset
		}
		c.failures.Store(p, f)
		slog.Error("a consumer is stuck", "consumer", c.name, "partition", p.partition, "error", err)
	}
	c.lastError.Store(&f)
}

// forgetFailure drops one that names no event, since nothing would show that another process got past it.
func (c *Consumer) forgetFailure(p place) {
	if f, failed := c.failures.Load(p); failed && f.(Failure).ID == "" {
		c.failures.Delete(p)
	}
}

// progress is a consumer's control state, the offsets of its generations, and what holds it up in this process.
type progress struct {
	controlState
	cursors map[int]Cursor
	failing []Failure // those that name an event
	others  []Failure
}

func (c *Consumer) progress(ctx context.Context) (p progress, err error) {
	var failures []Failure // Read first, so that the offsets include the events before each.
	for _, f := range c.failures.Range {
		failures = append(failures, f.(Failure))
	}
	p.cursors = map[int]Cursor{}
	p.controlState, err = c.refresh(ctx)
	for _, generation := range slices.Compact([]int{p.Serving, p.Newest}) {
		if err == nil {
			p.cursors[generation], err = c.stored(ctx, generation)
		}
	}
	for _, f := range failures {
		if at, inUse := p.cursors[f.Generation]; inUse && f.ID == "" {
			p.others = append(p.others, f)
		} else if inUse && f.Offset > at.Offsets[f.Partition] && !skips(p.controlState, f.Generation, f.ID) {
			p.failing = append(p.failing, f)
		}
	}
	slices.SortFunc(p.failing, func(a, b Failure) int { return cmp.Or(a.Generation-b.Generation, a.Partition-b.Partition) })
	return p, err
}

// stuck returns why the consumer will not reach the heads by itself, as far as this process knows.
func (p progress) stuck(heads Cursor) error {
	newest := p.cursors[p.Newest]
	if err := newest.within(heads); err != nil {
		return err
	}
	for _, f := range slices.Concat(p.failing, p.others) {
		if f.ID != "" || f.Generation == p.Newest && newest.Offsets[f.Partition] < heads.Offsets[f.Partition] {
			return errors.New(f.Error)
		}
	}
	return nil
}

// Status compares the stored offsets with the source's heads.
func (c *Consumer) Status(ctx context.Context) Status {
	p, storeErr := c.progress(ctx)
	heads, sourceErr := c.source.Heads(ctx)
	s := Status{
		Name: c.name, Log: c.source.Name(), Kind: c.kind, State: "running", Offsets: p.cursors[p.Serving].Offsets, Heads: heads.Offsets,
		Generation: p.Serving, Failing: p.failing, LastError: c.lastError.Load(), Verifying: c.verifying.Load(),
		Skipped: slices.DeleteFunc(slices.Clone(p.Skipped), func(f Failure) bool { return f.Generation < p.Serving }),
	}
	if p.Cause != "" {
		s.Restarted = &Failure{Generation: p.Lost, Error: p.Cause, Time: p.Since}
	}
	if p.Rebuilding() {
		s.Rebuild = &Rebuild{p.Newest, p.cursors[p.Newest].Offsets.lag(heads.Offsets)}
	}
	if err := errors.Join(storeErr, sourceErr); err != nil {
		s.State, s.Error = "waiting", err.Error()
	} else {
		s.Lag = s.Offsets.lag(s.Heads)
		switch err := p.stuck(heads); {
		case err != nil:
			s.State, s.Error = "failing", err.Error()
		case p.Rebuilding():
			s.State = "rebuilding"
		case !p.Schema.Covers(&c.schema):
			s.State, s.Error = "waiting", errOtherSchema.Error()
		case s.Lag > 0:
			s.State = "catching-up"
		}
	}
	if p.Paused {
		s.State = "paused"
	}
	return s
}

var errOtherSchema = errors.New("its tables come from another version of its code: they are rebuilt when no instance runs that")
