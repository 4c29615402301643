package eventstore_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// A release is one version of a projection's code. Each of its tables holds the totals, times the version.
type release struct {
	*eventstore.Consumer
	tables map[string]*eventstore.Table[int]
}

func newRelease(store eventstore.Store, source eventstore.Source, version int, tables ...string) release {
	r := release{eventstore.NewProjection(store, "view", source).Version(version), map[string]*eventstore.Table[int]{}}
	for _, name := range tables {
		r.tables[name] = eventstore.NewTable[int](r.Consumer, name)
	}
	eventstore.On(r.Consumer, func(_ context.Context, b *eventstore.Batch, e counted) (err error) {
		for _, table := range r.tables {
			err = errors.Join(err, table.Put(b, b.Event.Key, "", e.Total*max(1, version)))
		}
		return err
	})
	return r
}

func TestANewVersionOrANewTableRebuildsAProjection(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p, corner := start(t, store, newConfig(1)), testenv.NewApart().Of(store)
		p.count(t, "early", "")
		for _, step := range []struct {
			what                string
			version, generation int
			tables              []string
		}{
			{"at first", 1, 0, []string{"stored"}},
			{"with no change", 1, 0, []string{"stored"}},
			{"with a new table", 1, 1, []string{"stored", "derived"}},
			{"with a table less", 1, 1, []string{"stored"}},
		} {
			r := newRelease(corner, p, step.version, step.tables...)
			stop := run(t, r.Consumer)
			p.count(t, step.what, "")
			if verdict, s := r.Verify(t.Context()), r.Status(t.Context()); !verdict.OK || s.Generation != step.generation {
				t.Fatalf("%s: %+v, %+v", step.what, verdict, s)
			}
			stop()
		}
	})
}

func TestEachChangeOfVersionRebuildsAndSoDoesATableThatComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(1))
		for i, step := range []struct {
			version, generation int
			tables              []string
		}{{1, 0, []string{"a", "b"}}, {1, 0, []string{"a"}}, {1, 1, []string{"a", "b"}}, {3, 2, []string{"a", "b"}}, {2, 3, []string{"a", "b"}}} {
			r := newRelease(store, p, step.version, step.tables...)
			stop := run(t, r.Consumer)
			p.count(t, testenv.Unique("key"), "")
			settle()
			if verdict, s := r.Verify(t.Context()), r.Status(t.Context()); !verdict.OK || verdict.Rows != (i+1)*len(step.tables) || s.Generation != step.generation {
				t.Fatalf("step %d: %+v, %+v", i, verdict, s)
			}
			stop()
		}
	})
}

// withoutControlLog drops control commands, so that it leaves a store as the first release did.
type withoutControlLog struct{ eventstore.Store }

func (withoutControlLog) Append(_ context.Context, _ eventstore.Slot, data []byte) ([]byte, error) {
	return data, nil
}

func TestTablesThatRecordNoSchemaAreRebuiltOnlyIfOneIsNew(t *testing.T) {
	for generation, tables := range [][]string{{"a"}, {"a", "b"}} {
		synctest.Test(t, func(t *testing.T) {
			store := memory.New()
			p := start(t, store, newConfig(1))
			p.count(t, "key", "")
			stop := run(t, newRelease(withoutControlLog{store}, p, 0, "a").Consumer)
			settle()
			stop()

			r := newRelease(store, p, 0, tables...)
			run(t, r.Consumer)
			if verdict, s := r.Verify(t.Context()), r.Status(t.Context()); !verdict.OK || verdict.Rows != len(tables) || s.Generation != generation {
				t.Errorf("with the tables %q: %+v, %+v", tables, verdict, s)
			}
		})
	}
}

func TestInARollingUpgradeOldCodeKeepsTheOldRowsCurrentAndWritesNoNewOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(2))
		old, upgraded := newRelease(store, p, 1, "a"), newRelease(store, p, 10, "a")
		stopOld := runOwning(t, old.Consumer, func(partition int) bool { return partition == 1 })
		p.count(t, keyIn(1), "before")
		settle()
		stop := runOwning(t, upgraded.Consumer, func(partition int) bool { return partition == 0 })
		settle()
		p.count(t, keyIn(1), "meanwhile")
		settle()
		if s, total := upgraded.Status(t.Context()), totalIn(t, upgraded.tables["a"], keyIn(1)); s.State != "rebuilding" || total != 2 {
			t.Errorf("while the old code runs, the total is %d: %+v", total, s)
		}

		stopOld()
		stop()
		run(t, upgraded.Consumer)
		if verdict := upgraded.Verify(t.Context()); !verdict.OK || totalIn(t, upgraded.tables["a"], keyIn(1)) != 20 {
			t.Errorf("%+v", verdict)
		}
	})
}

func TestAProjectionTakesItsTablesBackFromAVersionThatHasGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		p := start(t, store, newConfig(1))
		staying := newRelease(store, p, 2, "a")
		run(t, staying.Consumer)
		p.count(t, "key", "before")
		settle()
		stop := run(t, newRelease(store, p, 3, "a").Consumer)
		testenv.Eventually(t, "the other version's rows serve", func() bool { return staying.Status(t.Context()).Generation > 0 })
		stop()
		p.count(t, "key", "after")
		settle()
		if verdict := staying.Verify(t.Context()); !verdict.OK || totalIn(t, staying.tables["a"], "key") != 4 {
			t.Errorf("%+v", verdict)
		}
	})
}
