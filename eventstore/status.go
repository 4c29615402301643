package eventstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Status is how a consumer is doing.
type Status struct {
	Name string `json:"name"`
	Log  string `json:"log"`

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
	Offset int64  `json:"offset,omitempty"`
}

// An eventError is a handler's error, with the event that it was given.
type eventError struct {
	Event
	cause error
}

func (e *eventError) Error() string {
	return fmt.Sprintf("%s at offset %d:%d: %v", e.Type, e.Partition, e.Offset, e.cause)
}

func (e *eventError) Unwrap() error { return e.cause }

// passing reports whether an error is an outage, and so says nothing of the event or the handler.
func passing(err error) bool {
	return errors.Is(err, ErrUnavailable) || errors.Is(err, ErrOutcomeUnknown) || errors.Is(err, context.DeadlineExceeded)
}

// noteFailure keeps an error as the last one and, unless it is an outage, as what holds up its lane.
func (c *Consumer) noteFailure(l lane, err error) {
	f := Failure{Generation: l.generation, Partition: l.partition, Error: err.Error(), Time: time.Now().UTC()}
	if !passing(err) {
		if e, ok := errors.AsType[*eventError](err); ok {
			f.ID, f.Type, f.Offset = e.ID, e.Type, e.Offset
		}
		c.failures.Store(l, f)
	}
	c.lastError.Store(&f)
}

// leave forgets a failure that names no event, since nothing would show that another process got past it.
func (c *Consumer) leave(l lane) {
	if f, failed := c.failures.Load(l); failed && f.(Failure).ID == "" {
		c.failures.Delete(l)
	}
}

// standing is where a consumer stands: its orders, and the offsets of the generations that are in use.
type standing struct {
	orders
	cursors map[int]Cursor
}

// standing also returns the failing events that this process knows of.
func (c *Consumer) standing(ctx context.Context) (s standing, failing []Failure, err error) {
	s.cursors = map[int]Cursor{}
	s.orders, err = c.refresh(ctx)
	for generation := s.serving; generation <= s.newest && err == nil; generation++ {
		s.cursors[generation], err = c.stored(ctx, generation)
	}
	for _, value := range c.failures.Range {
		f := value.(Failure)
		if at, inUse := s.cursors[f.Generation]; inUse && f.Offset > at.Offsets[f.Partition] && !s.skips(f.Generation, f.ID) {
			failing = append(failing, f)
		}
	}
	slices.SortFunc(failing, func(a, b Failure) int { return cmp.Or(a.Generation-b.Generation, a.Partition-b.Partition) })
	return s, failing, err
}

// stuck returns why the consumer will not reach the heads by itself, as far as this process knows.
func (c *Consumer) stuck(s standing, failing []Failure, heads Cursor) error {
	if err := s.cursors[s.newest].within(heads); err != nil {
		return err
	}
	if len(failing) > 0 {
		return errors.New(failing[0].Error)
	}
	for partition, head := range heads.Offsets {
		f, failed := c.failures.Load(lane{s.newest, partition})
		if failed && f.(Failure).ID == "" && s.cursors[s.newest].Offsets[partition] < head {
			return errors.New(f.(Failure).Error)
		}
	}
	return nil
}

// Status compares the stored offsets with the source's heads.
func (c *Consumer) Status(ctx context.Context) Status {
	at, failing, storeErr := c.standing(ctx)
	heads, sourceErr := c.source.Heads(ctx)
	s := Status{
		Name: c.name, Log: c.source.Name(), State: "running", Offsets: at.cursors[at.serving].Offsets, Heads: heads.Offsets,
		Generation: at.serving, Failing: failing, LastError: c.lastError.Load(),
		Skipped: slices.DeleteFunc(slices.Clone(at.skipped), func(f Failure) bool { return f.Generation < at.serving }),
	}
	if at.rebuilding() {
		s.Rebuild = &Rebuild{at.newest, at.cursors[at.newest].Offsets.lag(heads.Offsets)}
	}
	if err := errors.Join(storeErr, sourceErr); err != nil {
		s.State, s.Error = "waiting", err.Error()
	} else {
		s.Lag = s.Offsets.lag(s.Heads)
		switch err := c.stuck(at, failing, heads); {
		case err != nil:
			s.State, s.Error = "failing", err.Error()
		case at.rebuilding():
			s.State = "rebuilding"
		case s.Lag > 0:
			s.State = "catching-up"
		}
	}
	if at.paused {
		s.State = "paused"
	}
	return s
}
