package eventstore_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func cursorAfter(events []eventstore.Event) (c eventstore.Cursor) {
	c.Advance(events)
	return c
}

// refusalOf returns nil if the source delivers an event after the cursor.
func refusalOf(t *testing.T, source eventstore.Source, from eventstore.Cursor) error {
	accepted := errors.New("accepted")
	if err := source.Follow(t.Context(), from, func([]eventstore.Event) error { return accepted }); !errors.Is(err, accepted) {
		return err
	}
	return nil
}

func TestARestoredLogUsesNoIDTwiceAndRefusesACursorFromTheLostHistory(t *testing.T) {
	t.Parallel()
	r := newRestorable(t)
	r.add("kept", 5)()
	backup := r.backUp()
	r.add("lost", 20)()
	before := collect(t, r.remote, eventstore.Cursor{}, 25)
	r.restore(backup, r.add("new", 40))
	after := collect(t, r.remote, eventstore.Cursor{}, 45)

	for i, e := range before {
		if same := e.ID == after[i].ID; same != (i < 5) {
			t.Errorf("at offset %d the ids are %s and %s", e.Offset, e.ID, after[i].ID)
		}
	}
	for _, source := range []eventstore.Source{r.Log, r.remote} {
		for read := 1; read <= 25; read++ {
			from, want := cursorAfter(before[:read]), error(nil)
			if read > 5 {
				want = eventstore.ErrHistoryDiverged
			}
			if got, checked := refusalOf(t, source, from), from.Check(t.Context(), source); !errors.Is(got, want) || !errors.Is(checked, want) {
				t.Errorf("after %d events, %T says %v and Check says %v; want %v", read, source, got, checked, want)
			}
		}
		released, rewound := cursorAfter(before), cursorAfter(before)
		released.Last, rewound.Offsets[0] = nil, 2
		if err := errors.Join(refusalOf(t, source, released), refusalOf(t, source, rewound)); err != nil {
			t.Errorf("%T refuses a cursor with no ids, or one that its program has moved: %v", source, err)
		}
	}
}

func TestTheParameterLastIsCheckedBeforeTheUpgrade(t *testing.T) {
	t.Parallel()
	r := newRestorable(t)
	r.add("a", 2)()
	id := collect(t, r.remote, eventstore.Cursor{}, 2)[0].ID
	for query, want := range map[string]int{
		"after=0:1&last=0:" + id:                                  http.StatusSwitchingProtocols,
		"after=0:1&last=+0+:+" + strings.ToUpper(id) + "+,":       http.StatusSwitchingProtocols,
		"after=0:0&last=0:":                                       http.StatusSwitchingProtocols,
		"after=0:2&last=0:" + id:                                  http.StatusConflict,
		"after=0:1&last=0:" + id[:strings.LastIndexByte(id, ':')]: http.StatusConflict,
		"after=0:1&last=0:other":                                  http.StatusConflict,
		"last=0:" + id:                                            http.StatusBadRequest,
		"after=0:1&last=7:" + id:                                  http.StatusBadRequest,
		"after=0:1&last=0:a,0:b":                                  http.StatusBadRequest,
		"after=0:1&last=nonsense":                                 http.StatusBadRequest,
	} {
		if _, res := apitest.New(r.url).TryDial(t, "/?"+query); res.Status != want || want == http.StatusConflict && res.Code() != "history_diverged" {
			t.Errorf("%s; want %d", res, want)
		}
	}
}

// totals is a projection of each key's count.
func totals(store eventstore.Store, source eventstore.Source) (*eventstore.Consumer, *eventstore.Table[int]) {
	c := eventstore.NewProjection(store, "totals", source)
	table := eventstore.NewTable[int](c, "totals").Cached(1 << 20)
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e counted) error {
		return table.Put(b, b.Event.Key, "", e.Total)
	})
	return c, table
}

func awaitTotals(t *testing.T, table *eventstore.Table[int], want map[string]int) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint("the totals are ", want), func() bool {
		rows, err := table.Lookup(t.Context(), "kept", "lost", "new")
		got := map[string]int{}
		for key, row := range rows {
			got[key] = row.Value
		}
		return err == nil && maps.Equal(got, want)
	})
}

func TestAProjectionRebuildsItselfWhenItsLogLosesHistory(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		wiped bool
		added int
		cause error
	}{
		"behind":        {added: 1, cause: eventstore.ErrOffsetAhead},
		"just as long":  {added: 3, cause: eventstore.ErrHistoryDiverged},
		"grown past it": {added: 9, cause: eventstore.ErrHistoryDiverged},
		"wiped":         {added: 9, cause: eventstore.ErrEpochMismatch, wiped: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRestorable(t)
			projection, table := totals(memory.New(), r.remote)
			run(t, projection)
			r.add("kept", 2)()
			backup, want := r.backUp(), map[string]int{"kept": 2, "new": c.added}
			r.add("lost", 3)()
			awaitTotals(t, table, map[string]int{"kept": 2, "lost": 3})
			if c.wiped {
				backup, want = nil, map[string]int{"new": c.added}
			}
			r.restore(backup, r.add("new", c.added))

			awaitTotals(t, table, want)
			s := projection.Status(t.Context())
			if s.Generation != 1 || s.Restarted == nil || !strings.Contains(s.Restarted.Error, c.cause.Error()) {
				t.Errorf("the status is %+v, restarted for %+v; want generation 1, for %v", s, s.Restarted, c.cause)
			}
			if verdict := projection.Verify(t.Context()); !verdict.OK {
				t.Errorf("verify says %v", verdict.Problems)
			}
		})
	}
}

func TestAMoveWithNothingLostRebuildsNothing(t *testing.T) {
	t.Parallel()
	r := newRestorable(t)
	projection, table := totals(memory.New(), r.remote)
	run(t, projection)
	r.add("kept", 2)()
	awaitTotals(t, table, map[string]int{"kept": 2})
	r.restore(r.backUp(), r.add("new", 3))
	awaitTotals(t, table, map[string]int{"kept": 2, "new": 3})
	if s := projection.Status(t.Context()); s.Generation != 0 || s.Rebuild != nil || s.Restarted != nil {
		t.Errorf("the status is %+v", s)
	}
}

// losingOffsets is the store of a process that is killed between its rows and its offset.
type losingOffsets struct {
	eventstore.Store
	losing *atomic.Bool
}

func (s losingOffsets) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	if s.losing.Load() && table.Name == "offsets" && rows[0].Key == "totals" {
		return nil
	}
	return s.Store.Put(ctx, table, rows)
}

func TestRowsAheadOfTheStoredOffsetAreNotKeptFromALostHistory(t *testing.T) {
	t.Parallel()
	r, store := newRestorable(t), losingOffsets{memory.New(), new(atomic.Bool)}
	projection, table := totals(store, r.remote)
	stop := run(t, projection)
	r.add("kept", 2)()
	backup := r.backUp()
	catchUp(t, projection)
	store.losing.Store(true)
	r.add("lost", 3)()
	awaitTotals(t, table, map[string]int{"kept": 2, "lost": 3})
	stop()
	store.losing.Store(false)

	r.restore(backup, r.add("new", 5))
	projection, table = totals(store, r.remote)
	run(t, projection)
	awaitTotals(t, table, map[string]int{"kept": 2, "new": 5})
}

func TestAfterARestoreOnlyAnIdempotentReactorStartsAgain(t *testing.T) {
	t.Parallel()
	r, store := newRestorable(t), memory.New()
	effects := start(t, store, newConfig(1))
	idempotent, careful := eventstore.NewReactor(store, "idempotent", r.remote).Idempotent(), eventstore.NewReactor(store, "careful", r.remote)
	eventstore.On(idempotent, func(ctx context.Context, b *eventstore.Batch, _ counted) error {
		return eventstore.Tell(ctx, b, effects.counters, eventstore.Command{Key: b.Event.Key, ID: b.Event.ID}, count(b.Event.ID))
	})
	var mails atomic.Int32
	eventstore.On(careful, func(context.Context, *eventstore.Batch, counted) error { mails.Add(1); return nil })
	run(t, idempotent)
	run(t, careful)
	r.add("kept", 2)()
	backup := r.backUp()
	r.add("lost", 3)()
	catchUp(t, idempotent)
	catchUp(t, careful)

	r.restore(backup, r.add("new", 4))
	testenv.Eventually(t, "the new events have their effects", func() bool { return effects.total(t, "new") == 4 })
	if kept := effects.total(t, "kept"); kept != 2 {
		t.Errorf("2 events that were kept had %d effects", kept)
	}
	testenv.Eventually(t, "the other reactor stops, and says why", func() bool {
		s := careful.Status(t.Context())
		return s.State == "failing" && strings.Contains(s.Error, "diverged")
	})
	if verdict := careful.Verify(t.Context()); verdict.OK || mails.Load() != 5 {
		t.Errorf("the other reactor had %d effects, and verify says %+v; want 5, and a problem", mails.Load(), verdict)
	}
}

// swappable is a database that is restored while a process has it open.
type swappable struct {
	eventstore.Store
	commits atomic.Pointer[eventstore.Store] // nil while it is away
}

func (s *swappable) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	if store := s.commits.Load(); store != nil {
		return (*store).Append(ctx, slot, data)
	}
	return nil, errInjected
}

func (s *swappable) Commits(ctx context.Context, from eventstore.Slot, limit int) ([]eventstore.Commit, error) {
	if store := s.commits.Load(); store != nil {
		return (*store).Commits(ctx, from, limit)
	}
	return nil, errInjected
}

func TestAProcessWhoseDatabaseIsRestoredUnderItWritesNothingAndSaysWhy(t *testing.T) {
	t.Parallel()
	r := newRestorable(t)
	r.add("kept", 1)()
	backup := r.backUp()
	store := &swappable{Store: r.store}
	store.commits.Store(new(r.store))
	running := start(t, store, r.config)
	running.count(t, "lost", "1")
	running.count(t, "lost", "2")

	store.commits.Store(nil)
	if _, err := running.Heads(t.Context()); err == nil {
		t.Fatal("the database is not away")
	}
	r.restore(backup, func() {})
	store.commits.Store(new(r.store))
	if _, err := eventstore.Execute(t.Context(), running.counters, eventstore.Command{Key: "lost"}, count("3")); err == nil {
		t.Error("it acknowledged a command")
	}
	testenv.Eventually(t, "it names the remedy", func() bool { return strings.Contains(fmt.Sprint(running.Err()), "restart the service") })
	r.count(t, "new", "1")
	wantCounting(t, r.Log, 2)
}

func TestAProcessThatWritesOnAnEmptiedDatabaseNoticesThatToo(t *testing.T) {
	t.Parallel()
	r := newRestorable(t)
	r.add("lost", 1)()
	store := &swappable{Store: r.store}
	store.commits.Store(new(r.store))
	running := start(t, store, r.config)
	running.count(t, "lost", "1")

	store.commits.Store(new(eventstore.Store(memory.New())))
	_, _ = eventstore.Execute(t.Context(), running.counters, eventstore.Command{Key: "lost"}, count("over a hole"))
	testenv.Eventually(t, "it is unready", func() bool { return errors.Is(running.Err(), eventstore.ErrDamaged) })
}
