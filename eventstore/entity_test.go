package eventstore_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// The first command's idempotency record is found in the log's tail, in the index, and behind a snapshot in turn.
func TestGuaranteeOnce(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		a, b := start(t, store, config), start(t, store, config)
		var tries sync.WaitGroup
		for _, p := range []process{a, b, a, b} {
			tries.Go(func() {
				if got := p.count(t, "key", "first"); got != 1 {
					t.Errorf("a try beside others got %d", got)
				}
			})
		}
		tries.Wait()
		if got := start(t, store, config).count(t, "key", "first"); got != 1 {
			t.Errorf("a try after a restart got %d", got)
		}
		a.countMany(t, "key", "later", 200)
		for _, p := range []process{a, b, start(t, store, config)} {
			if got := p.count(t, "key", "first"); got != 1 {
				t.Errorf("a try after a snapshot got %d", got)
			}
			_, err := p.execute(t, eventstore.Command{Key: "key", ID: "first", Request: "another"}, count("first"))
			if !errors.Is(err, eventstore.ErrIDReused) {
				t.Errorf("another request with the same id got %v", err)
			}
		}
		wantCounting(t, b, 201)
	})
}

func TestAnAnswerThatChangedNothingIsRememberedToo(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		a, b := start(t, store, config), start(t, store, config)
		atZero := func(err error) eventstore.Decision[int, int] {
			return func(n int) (int, []eventstore.Payload, error) {
				if n == 0 {
					return -1, nil, err
				}
				return count("late")(n)
			}
		}
		for _, p := range []process{a, b} {
			_, err := p.execute(t, eventstore.Command{Key: "key", ID: "refused"}, atZero(eventstore.Reject("zero", "it is %d", 0)))
			if r, ok := errors.AsType[*eventstore.Rejection](err); !ok || *r != (eventstore.Rejection{Code: "zero", Detail: "it is 0"}) {
				t.Errorf("got %v; want the rejection", err)
			}
			if result, err := p.execute(t, eventstore.Command{Key: "key", ID: "idle"}, atZero(nil)); err != nil || result.Answer != -1 {
				t.Errorf("got %d, %v; want the first answer", result.Answer, err)
			}
			p.count(t, "key", "once")
		}
		wantCounting(t, a, 1)
	})
}

func TestAReadSeesWhatAnotherProcessAcknowledged(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		var writes atomic.Int32
		reader := start(t, faultyStore{Store: store, append: func(real func() ([]byte, error)) ([]byte, error) { writes.Add(1); return real() }}, config)
		writer := start(t, store, config)
		for _, id := range []string{"a", "b", "c"} {
			if want, got := writer.count(t, "key", id), reader.total(t, "key"); got != want {
				t.Errorf("read %d after %d was acknowledged", got, want)
			}
		}
		if writes.Load() != 0 {
			t.Error("a read wrote to the log")
		}
	})
}

func TestALoadStartsFromASnapshotOfItsOwnVersion(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		writer := start(t, store, config)
		writer.countMany(t, "key", "", 400)
		writer.Close()

		for version, fromSnapshot := range []bool{true, false} {
			applied := 0
			counters := eventstore.NewEntities(start(t, store, config).Log, eventstore.Entity[int]{
				Events: counter.Events, Version: version,
				Apply: func(n int, e eventstore.Payload) int { applied++; return counter.Apply(n, e) },
			})
			total, err := eventstore.Read(t.Context(), counters, "key", func(n int) int { return n })
			if err != nil || total != 400 || fromSnapshot != (applied < 100) {
				t.Errorf("version %d: total %d (%v) after applying %d events", version, total, err, applied)
			}
		}
	})
}

// As after an import, there is no snapshot, and each load fails before it has read all.
func TestALongHistoryLoadsInSteps(t *testing.T) {
	store, config := memory.New(), newConfig(1)
	writer := start(t, store, config)
	for round := range 5 {
		writer.countMany(t, "key", fmt.Sprint(round, " "), 500)
	}
	writer.Close()

	entity := counter
	entity.Version++
	counters := eventstore.NewEntities(start(t, &everyOtherScan{Store: store}, config).Log, entity)
	for range 4 { // Three pages, and the retry's own record.
		if result, err := eventstore.Execute(t.Context(), counters, eventstore.Command{Key: "key", ID: "0 0"}, count("again")); err == nil {
			if result.Answer > 500 {
				t.Errorf("an early command was decided again: %d", result.Answer)
			}
			return
		}
	}
	t.Error("four tries made no progress")
}

type everyOtherScan struct {
	eventstore.Store
	scans int
}

func (s *everyOtherScan) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	if s.scans++; s.scans%2 == 0 {
		return nil, errInjected
	}
	return s.Store.Scan(ctx, table, keys, r)
}

// The index is written in no order, and a writer may die halfway.
func TestALoadGetsFromTheLogWhatTheIndexLacks(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		reader := start(t, patchyIndex{store}, config)
		writer := start(t, patchyIndex{store}, config)
		for i := range 5 { // Each is too large to share a row.
			_, err := writer.execute(t, eventstore.Command{Key: "key"}, count(fmt.Sprintf("%20000d", i)))
			check(t, err)
		}
		testenv.Eventually(t, "a part of the index", func() bool {
			rows, _ := store.Scan(t.Context(), eventstore.TableID{Name: "entities"}, []string{config.Name + ":key"}, eventstore.Range{Limit: 9})
			return len(rows) > 0
		})
		if got := reader.total(t, "key"); got != 5 {
			t.Errorf("the total is %d", got)
		}
	})
}

type patchyIndex struct{ eventstore.Store }

func (p patchyIndex) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	for _, row := range rows {
		if row.Version%2 == 1 {
			_ = p.Store.Put(ctx, table, []eventstore.Row{row})
		}
	}
	return errInjected
}

func TestAPrivateEventIsAppliedAndNeverStreamed(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		p := start(t, store, config)
		_, err := p.execute(t, eventstore.Command{Key: "key", ID: "1"}, func(int) (int, []eventstore.Payload, error) {
			return 0, []eventstore.Payload{secret{100}, counted{"a", 1}, secret{100}, counted{"b", 2}}, nil
		})
		check(t, err)
		wantCounting(t, p, 2)
		if got := start(t, store, config).total(t, "key"); got != 202 {
			t.Errorf("the total is %d", got)
		}
	})
}

type bumped struct{ Who string }

func (bumped) EventType() string { return "Bumped" }

func TestOldPayloadsAreUpgradedWhenRead(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		old := eventstore.NewEntities(start(t, store, config).Log, eventstore.Entity[int]{Events: []eventstore.Payload{bumped{}}, Apply: counter.Apply})
		_, err := eventstore.Execute(t.Context(), old, eventstore.Command{Key: "old"}, func(int) (int, []eventstore.Payload, error) {
			return 0, []eventstore.Payload{bumped{"long ago"}}, nil
		})
		check(t, err)

		unaware := start(t, store, config)
		if _, err := unaware.execute(t, eventstore.Command{Key: "old"}, count("x")); err == nil || !strings.Contains(err.Error(), "Bumped") {
			t.Errorf("an entity with an unknown event gave %v", err)
		}
		unaware.count(t, "unharmed", "other")

		config.Upgrades = map[string]func(json.RawMessage) (eventstore.Payload, error){
			"Bumped": func(data json.RawMessage) (eventstore.Payload, error) {
				var b bumped
				err := json.Unmarshal(data, &b)
				return counted{By: b.Who, Total: 1}, err
			},
		}
		p := start(t, store, config)
		p.count(t, "old", "today")
		if reached := wantCounting(t, p, 3); reached["long ago"] != 1 || reached["today"] != 2 {
			t.Errorf("the stream has %v", reached)
		}
	})
}

func TestABadCommandLeavesNoTrace(t *testing.T) {
	p := start(t, memory.New(), newConfig(1))
	emit := func(err error, events ...eventstore.Payload) eventstore.Decision[int, int] {
		return func(int) (int, []eventstore.Payload, error) { return 0, events, err }
	}
	for want, send := range map[string]struct {
		key    string
		decide eventstore.Decision[int, int]
	}{
		"a bug":               {"key", emit(errors.New("a bug"), counted{})},
		"missing from Entity": {"key", emit(nil, counted{}, bumped{})},
		"UTF-8":               {"\xff", count("x")},
	} {
		if _, err := p.execute(t, eventstore.Command{Key: send.key, ID: "id"}, send.decide); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	p.count(t, "key", "id")
	wantCounting(t, p, 1)
}
