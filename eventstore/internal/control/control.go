// Package control stores the commands that steer a consumer, such as pause and rebuild, in a small log of
// their own. So every process that runs the consumer agrees on them, with no leader, and after a restart too.
package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/internal/broadcast"
)

// A Command is an entry of a control log. An F describes an event that a handler failed on.
type Command[F any] struct {
	Kind       string    `json:"kind"` // pause, resume, skip, redact, rebuild, upgrade, built, dropped or schema
	Generation int       `json:"generation,omitempty"`
	Skip       []F       `json:"skip,omitempty"`
	Places     []int     `json:"places,omitempty"` // of redact: which of all skipped failures those in Skip replace
	Schema     *Schema   `json:"schema,omitempty"`
	Cause      string    `json:"cause,omitempty"` // of a rebuild that began because the source lost history
	Time       time.Time `json:"time"`
}

// A Schema says which code has filled a generation, from the first event on.
type Schema struct {
	Version int      `json:"version"`
	Tables  []string `json:"tables"`
}

// Covers reports whether code with this schema writes all that the other's does. Nil is unknown, and passes.
func (s *Schema) Covers(other *Schema) bool {
	return s == nil || other == nil ||
		s.Version == other.Version && !slices.ContainsFunc(other.Tables, func(name string) bool { return !slices.Contains(s.Tables, name) })
}

// A State is what a control log adds up to.
type State[F any] struct {
	Paused  bool
	Skipped []F

	// Generations: the oldest that has rows, the one to read, and the one that a rebuild is filling.
	Oldest, Serving, Newest int
	Schema                  *Schema // of the newest

	// If the source has ever lost history: how that showed, the last generation that was built from it, and when.
	Cause string
	Lost  int
	Since time.Time

	slot int64
}

// Rebuilding reports whether a generation is being filled.
func (s State[F]) Rebuilding() bool { return s.Newest != s.Serving }

// IsLost reports whether a generation was built from events that its source no longer has.
func (s State[F]) IsLost(generation int) bool { return s.Cause != "" && generation <= s.Lost }

func (s State[F]) with(next Command[F]) State[F] {
	s.slot++
	switch next.Kind {
	case "pause", "resume":
		s.Paused = next.Kind == "pause"
	case "skip":
		s.Skipped = slices.Concat(s.Skipped, next.Skip)
	case "redact":
		s.Skipped = slices.Clone(s.Skipped)
		for i, place := range next.Places {
			s.Skipped[place] = next.Skip[i]
		}
	case "rebuild", "upgrade": // The first release knows no schemas. It ignores an upgrade, and so stays out of that generation.
		s.Newest, s.Schema = next.Generation, next.Schema
		if next.Cause != "" {
			s.Cause, s.Lost, s.Since = next.Cause, next.Generation-1, next.Time
		}
	case "schema":
		s.Schema = next.Schema
	case "built":
		s.Serving = next.Generation
	case "dropped":
		s.Oldest = next.Generation + 1
	}
	return s
}

// A Log is this process's view of one consumer's control log.
type Log[F any] struct {
	Store    storage.Store
	Consumer string
	Changed  broadcast.Signal

	mu    sync.Mutex
	state State[F]
}

// Known returns the state as this process last saw it.
func (l *Log[F]) Known() State[F] {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state
}

// Read returns the state that the store has.
func (l *Log[F]) Read(ctx context.Context) (State[F], error) {
	for {
		before := l.Known()
		page, err := l.Store.Commits(ctx, l.slot(before.slot+1), journal.PageOfCommits)
		for _, stored := range page {
			err = errors.Join(err, l.apply(stored.Number, stored.Data))
		}
		if err != nil || l.Known().slot == before.slot {
			return before, err
		}
	}
}

// Append stores the command that decide returns, if it is needed. If another process appends first, it decides again.
func (l *Log[F]) Append(ctx context.Context, decide func(State[F]) (_ Command[F], needed bool)) error {
	for {
		before, err := l.Read(ctx)
		next, needed := decide(before)
		if err != nil || !needed {
			return err
		}
		next.Time = time.Now().UTC()
		data := storage.Marshal(next)
		held, err := l.Store.Append(ctx, l.slot(before.slot+1), data)
		if err != nil {
			return storage.OutcomeUnknown(err)
		}
		if err := l.apply(before.slot+1, held); err != nil || bytes.Equal(held, data) {
			return err
		}
	}
}

// apply adds a command to the state, unless someone already has.
func (l *Log[F]) apply(slot int64, data []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slot != l.state.slot+1 {
		return nil
	}
	var next Command[F]
	if err := json.Unmarshal(data, &next); err != nil {
		return fmt.Errorf("control command %d is damaged: %w", slot, err)
	}
	l.state = l.state.with(next)
	l.Changed.Notify()
	return nil
}

func (l *Log[F]) slot(number int64) storage.Slot {
	return storage.Slot{Log: "orders:" + l.Consumer, Number: number}
}
