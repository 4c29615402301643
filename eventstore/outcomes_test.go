package eventstore_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/internal/aggregate"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// setHashed makes outcomes move to rows after so many records, until the test ends. The test must not be
// parallel, and must have no log open.
func setHashed(t *testing.T, records int64) {
	before := aggregate.HashedRecords
	aggregate.HashedRecords = records
	t.Cleanup(func() { aggregate.HashedRecords = before })
}

func TestARetryFindsItsOutcomeInTheLogInTheIndexOrInARow(t *testing.T) {
	setHashed(t, 120)
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		const commands = 400
		config := newConfig(1)
		early, writer := start(t, store, config), start(t, store, config)
		early.Own(func(int) bool { return false })
		writer.Own(func(int) bool { return false })
		twins := []string{"plumless", "buckeroo"} // They have the same hash.
		for _, twin := range twins {
			writer.count(t, "key", twin)
			writer.countMany(t, "key", twin, commands/2-1)
		}
		writer.Close()
		reached := wantCounting(t, early, commands)

		retryAll := func(p process) {
			for _, twin := range twins {
				if got := p.count(t, "key", twin); got != reached[twin] {
					t.Errorf("a retry of %s got %d; want %d", twin, got, reached[twin])
				}
				p.countMany(t, "key", twin, commands/2-1)
			}
			wantCounting(t, p, commands)
		}
		retryAll(early)
		retryAll(start(t, store, config)) // This completes the index.
	})
}

// withoutRuns has lost the records in its index, and kept the snapshots.
type withoutRuns struct{ eventstore.Store }

func (withoutRuns) Scan(context.Context, eventstore.TableID, []string, eventstore.Range) ([]eventstore.Row, error) {
	return nil, nil
}

func TestARetryWhoseRecordIsMissingFailsAndIsNotDecidedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config := memory.New(), newConfig(1)
		p := start(t, store, config)
		p.count(t, "key", "first")
		_, err := p.execute(t, eventstore.Command{Key: "key"}, count(strings.Repeat("enough for a snapshot", 1000)))
		check(t, err)
		settle()
		if result, err := start(t, withoutRuns{store}, config).execute(t, eventstore.Command{Key: "key", ID: "first"}, count("first")); err == nil {
			t.Errorf("it got %d", result.Answer)
		}
	})
}

func TestASnapshotFromAfterAnErasureLeadsToNoErasedAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config := memory.New(), newConfig(1)
		s := openShelf(t, store, config).idle()
		s.fill(t, 0, 1, "wren")
		s.burn(t, "wren")
		s.fill(t, 1, longDiary, "wren")
		settle()
		if err := openShelf(t, store, config).idle().write(t.Context(), "wren", 0); !errors.Is(err, eventstore.ErrErased) {
			t.Errorf("a retry gets %v", err)
		}
	})
}

// rowByRow writes the index's rows one at a time, in the order of their sort keys, and calls after for each.
type rowByRow struct {
	eventstore.ErasingStore
	after func() error
}

func (r rowByRow) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	for _, row := range slices.SortedFunc(slices.Values(rows), func(a, b eventstore.Row) int { return strings.Compare(a.Sort, b.Sort) }) {
		if err := r.ErasingStore.Put(ctx, table, []eventstore.Row{row}); err != nil {
			return err
		} else if table == index {
			if err := r.after(); err != nil {
				return err
			}
		}
	}
	return nil
}

// An eraser dies after some of its rows. Then a frozen process wakes, whose run starts inside the one that was erased.
func TestAnErasureOfARunThatIsCutShortLosesNoRecordAndIsFinished(t *testing.T) {
	const pages = 6
	for rows := 1; rows < pages; rows++ {
		synctest.Test(t, func(t *testing.T) {
			store, config := memory.New(), newConfig(1)
			s := openShelf(t, store, config).idle()
			for n := range pages {
				check(t, s.write(t.Context(), "wren", 4*n))
			}
			s.burn(t, "wren")
			openShelf(t, store, config).Close() // This completes the index.

			left := rows
			dying := openShelf(t, rowByRow{store, func() error {
				if left--; left > 0 {
					return nil
				}
				return errors.New("killed")
			}}, config).idle()
			if eventstore.AwaitErasure(t.Context(), dying.Log) == nil {
				t.Fatal("it was not killed")
			}
			next := openShelf(t, store, config).idle()
			if d := next.read(t, "wren"); d != (diary{Pages: pages}) {
				t.Errorf("after %d rows the diary is %+v", rows, d)
			}

			check(t, eventstore.AwaitErasure(t.Context(), next.Log))
			late := eventstore.Row{Key: config.Name + ":wren", Sort: fmt.Sprintf("record/%012d", pages), Value: []byte(`"WREN"`), Version: pages}
			check(t, store.Put(t.Context(), index, []eventstore.Row{late}))
			wantNoCopy(t, store, config.Name, "WREN")
		})
	}
}
