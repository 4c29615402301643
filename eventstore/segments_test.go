package eventstore_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var index = eventstore.TableID{Name: "entities"}

// setSegments holds until the test ends. The test must not be parallel, and must have no log open.
func setSegments(t *testing.T, records int64) {
	before := journal.SegmentRecords
	journal.SegmentRecords = records
	t.Cleanup(func() { journal.SegmentRecords = before })
}

// keysSeen keeps a copy of the rows that are written to the index.
type keysSeen struct {
	eventstore.Store
	copy *memory.Store
}

func (k keysSeen) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	if table == index {
		_ = k.copy.Put(ctx, table, rows)
	}
	return k.Store.Put(ctx, table, rows)
}

// An entity begins with all its rows under one key, as format 1 stored them, and then outgrows many segments.
func TestAnEntitysRowsAreCutIntoSegments(t *testing.T) {
	setHashed(t, 20)
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		const segment, round, rounds = 50, 200, 6
		config := newConfig(1)
		p := start(t, store, config)
		p.countMany(t, "key", "0 ", round)
		p.Close()
		start(t, store, config).Close() // This completes the index.

		setSegments(t, segment)
		seen := keysSeen{store, memory.New()}
		check(t, seen.copy.CreateTable(t.Context(), index.Name))
		for i := 1; i < rounds; i++ {
			p = start(t, seen, config)
			p.countMany(t, "key", fmt.Sprint(i, " "), round)
			p.Close()
		}

		p = start(t, seen, config)
		for i := range rounds {
			p.countMany(t, "key", fmt.Sprint(i, " "), round) // Each is a retry.
		}
		wantCounting(t, p, rounds*round)
		p.Close()

		entity := counter
		entity.Version++ // So it has no snapshot, and reads every record.
		counters := eventstore.NewEntities(start(t, seen, config).Log, entity)
		if total, err := eventstore.Read(t.Context(), counters, "key", func(n int) int { return n }); total != rounds*round {
			t.Errorf("the total is %d (%v)", total, err)
		}

		rows, outcomes := map[string]int{}, 0
		check(t, seen.copy.Walk(t.Context(), index, func(row eventstore.Row) {
			if rows[row.Key]++; strings.HasPrefix(row.Sort, "receipt/") {
				outcomes++
			}
		}))
		for key, n := range rows {
			if n > 3*segment {
				t.Errorf("the key %s has got %d rows", key, n)
			}
		}
		if outcomes < round {
			t.Errorf("snapshots moved only %d outcomes", outcomes)
		}
	})
}

// The first release would not look in other segments, and would decide on a state that lacks their records.
func TestTheIndexIsLeftAloneWhileTheFirstReleaseMayOpenTheLog(t *testing.T) {
	store := memory.New()
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	if _, err := eventstore.OpenLog(ctx, &dying{Store: store, kill: kill}, format1(t, store)); err == nil {
		t.Fatal("it was not killed")
	}
	check(t, store.Walk(t.Context(), index, func(row eventstore.Row) { t.Errorf("the index has %s %s", row.Key, row.Sort) }))
}
