package eventstore_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

const longDiary = 120 // pages, which are enough for a snapshot

func TestAnErasureLeavesNoCopyAndChangesNothingElse(t *testing.T) {
	setSegments(t, 50)
	setHashed(t, 20)
	test := func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		s := openShelf(t, store, config)
		pages, last := lastPages(testenv.NewApart().Of(store), s)
		run(t, pages)
		s.fill(t, 0, longDiary, "wren", "finch")
		testenv.Eventually(t, "every kind of copy", func() bool { return len(copiesIn(t, store, config.Name, "WREN")) == 4 })
		before, state := s.events(t), s.read(t, "finch")

		s.burn(t, "wren")
		check(t, eventstore.AwaitErasure(t.Context(), s.Log, pages))
		wantNoCopy(t, store, config.Name, "WREN")
		if _, found, err := last.Find(t.Context(), "wren", ""); found || err != nil {
			t.Errorf("the projection still has its row (%v)", err)
		}
		if verdict := pages.Verify(t.Context()); !verdict.OK {
			t.Errorf("%+v", verdict)
		}
		for _, s := range []shelf{s, openShelf(t, store, config)} {
			wantRedacted(t, before, s.events(t), "wren")
			for n := range 4 {
				if err := s.write(t.Context(), "wren", n); !errors.Is(err, eventstore.ErrErased) {
					t.Errorf("a retry gets %v", err)
				}
			}
			check(t, s.write(t.Context(), "finch", 0))
			if wren, finch := s.read(t, "wren"), s.read(t, "finch"); wren != (diary{Pages: longDiary / 2}) || finch != state {
				t.Errorf("the diaries are %+v and %+v", wren, finch)
			}
		}
	}
	t.Run("memory", func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, memory.New()) }) })
	testenv.BothStores(t, test)
}

// wantRedacted checks that an erasure has been added, and that its entity's events have lost their text alone.
func wantRedacted(t *testing.T, before, after []eventstore.Event, key string) {
	t.Helper()
	if len(after) != len(before)+1 || !after[len(before)].Erases {
		t.Fatalf("%d events became %d, of which the last is %+v", len(before), len(after), after[len(after)-1])
	}
	for i, want := range before {
		if want.Key == key {
			var e wrote
			check(t, json.Unmarshal(want.Data, &e))
			want.Erased, want.Data = true, fmt.Appendf(nil, `{"text":"","page":%d}`, e.Page)
		}
		if !reflect.DeepEqual(after[i], want) {
			t.Fatalf("an event is\n%+v\nand should be\n%+v", after[i], want)
		}
	}
}

func TestAnEntityForgetsBeforeTheStoreDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config := memory.New(), newConfig(1)
		one, other := openShelf(t, store, config).idle(), openShelf(t, store, config).idle()
		one.fill(t, 0, longDiary, "wren")
		settle()
		other.read(t, "wren")
		one.burn(t, "wren")
		for _, s := range []shelf{one, other, openShelf(t, store, config).idle()} {
			if d, err := s.read(t, "wren"), s.write(t.Context(), "wren", 0); d.Texts != "" || !errors.Is(err, eventstore.ErrErased) {
				t.Errorf("the diary is %+v, and a retry gets %v", d, err)
			}
		}

		// These lead to a snapshot that is newer than the erasure, and which that therefore leaves alone.
		for n := range longDiary {
			_, err := eventstore.Execute(t.Context(), one.diaries, eventstore.Command{Key: "wren"}, write(fmt.Sprint("later", n)))
			check(t, err)
		}
		settle()
		check(t, eventstore.AwaitErasure(t.Context(), other.Log))
		wantNoCopy(t, store, config.Name, "WREN")
		if copies := copiesIn(t, store, config.Name, "later"); copies["state"] != 1 || copies["record"] == 0 {
			t.Errorf("the later pages are in %v", copies)
		}

		one.burn(t, "wren")
		check(t, eventstore.AwaitErasure(t.Context(), other.Log))
		wantNoCopy(t, store, config.Name, "later")
	})
}

func TestAnErasureReachesEventsOfAnOlderShape(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config := memory.New(), newConfig(1)
		old := start(t, store, config)
		old.count(t, "wren", "first")
		_, err := old.execute(t, eventstore.Command{Key: "wren"}, count("WREN"))
		check(t, err)
		old.Close()

		config.Upgrades = map[string]func(json.RawMessage) (eventstore.Payload, error){"Counted": func(data json.RawMessage) (eventstore.Payload, error) {
			var c counted
			err := json.Unmarshal(data, &c)
			return wrote{c.By, c.Total}, err
		}}
		s := openShelf(t, store, config)
		before := s.events(t)
		s.burn(t, "wren")
		settle()
		wantNoCopy(t, store, config.Name, "WREN")
		wantRedacted(t, before, s.events(t), "wren")
	})
}

func TestAnImportFinishesAnErasureThatItsExportCutShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, restored, config := memory.New(), memory.New(), newConfig(1)
		s := openShelf(t, store, config).idle()
		s.fill(t, 0, 8, "wren", "finch")
		before := s.events(t)
		s.burn(t, "wren")
		check(t, eventstore.Import(t.Context(), exportOf(t, store, config.Name), map[string]eventstore.Store{config.Name: restored}, func(int64) {}))
		if len(copiesIn(t, restored, config.Name, "WREN")) == 0 {
			t.Fatal("the export came too late")
		}
		s = openShelf(t, restored, config)
		settle()
		wantNoCopy(t, restored, config.Name, "WREN")
		wantRedacted(t, before, s.events(t), "wren")
	})
}

// interrupting calls a function before the first write.
type interrupting struct {
	bytes.Buffer
	first func()
}

func (w *interrupting) Write(data []byte) (int, error) {
	if w.Len() == 0 {
		w.first()
	}
	return w.Buffer.Write(data)
}

func TestAnExportNeverHasARedactionWithoutItsErasure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, restored, config := memory.New(), memory.New(), newConfig(1)
		s := openShelf(t, store, config)
		for n := range 150 { // These commits take several pages, so most are read after the erasure.
			s.fill(t, n, n+1, "wren")
		}
		file := &interrupting{first: func() {
			s.burn(t, "wren")
			settle()
			s.fill(t, 0, 1, "finch")
		}}
		check(t, eventstore.Export(t.Context(), file, map[string]eventstore.Store{config.Name: store}, func(int64) {}))
		check(t, eventstore.Import(t.Context(), file, map[string]eventstore.Store{config.Name: restored}, func(int64) {}))
		events := openShelf(t, restored, config).events(t)
		if last := events[len(events)-1]; !last.Erases {
			t.Errorf("the export ends with a %s of %s (redacted: %t), and not with the erasure", last.Type, last.Key, last.Erased)
		}
		settle()
		wantNoCopy(t, restored, config.Name, "WREN")
	})
}

func TestVerifyReportsAProjectionThatKeepsErasedTextAndARebuildDropsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		s := openShelf(t, store, newConfig(1))
		careless := eventstore.NewProjection(store, "careless", s)
		table := eventstore.NewTable[string](careless, "stored")
		eventstore.On(careless, func(_ context.Context, b *eventstore.Batch, e wrote) error {
			return table.Put(b, b.Event.Key, "", e.Text)
		})
		witness, _ := lastPages(testenv.NewApart().Of(store), s) // It keeps the subscription, with its buffer, through the rebuild.
		run(t, witness)
		run(t, careless)
		settle()
		s.fill(t, 0, 1, "wren")
		settle()
		s.burn(t, "wren")
		settle()
		if verdict := careless.Verify(t.Context()); verdict.OK {
			t.Errorf("%+v", verdict)
		}

		check(t, careless.Rebuild(t.Context()))
		check(t, eventstore.AwaitErasure(t.Context(), nil, careless))
		for generation := range 2 {
			check(t, store.Walk(t.Context(), eventstore.TableID{Name: "stored", Generation: generation}, func(row eventstore.Row) {
				if strings.Contains(string(row.Value), "WREN") {
					t.Errorf("generation %d has %s", generation, row.Value)
				}
			}))
		}
	})
}

// walking runs a function once, after the first read of a whole table.
type walking struct {
	eventstore.Store
	then *func()
}

func (w walking) Walk(ctx context.Context, table eventstore.TableID, visit func(eventstore.Row)) error {
	defer func() { (*w.then)(); *w.then = func() {} }()
	return w.Store.Walk(ctx, table, visit)
}

func TestVerifyAgreesWhileAnErasureGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		s := openShelf(t, store, newConfig(1))
		pages, _ := lastPages(walking{store, new(func() { s.burn(t, "wren"); settle() })}, s)
		run(t, pages)
		s.fill(t, 0, 1, "wren")
		if verdict := pages.Verify(t.Context()); !verdict.OK || s.read(t, "wren").Texts != "" {
			t.Errorf("%+v", verdict)
		}
	})
}

func TestTheErrorOfASkippedEventIsErasedWithIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := memory.New()
		s := openShelf(t, store, newConfig(1))
		quoting := func() *eventstore.Consumer {
			c := eventstore.NewReactor(store, "quoting", s)
			eventstore.On(c, func(_ context.Context, _ *eventstore.Batch, e wrote) error { return errors.New(e.Text) })
			return c
		}
		c, peer := quoting(), quoting()
		run(t, c)
		runOwning(t, peer, func(int) bool { return false })
		for _, key := range []string{"finch", "wren"} {
			s.fill(t, 0, 1, key)
			settle()
			check(t, c.Skip(t.Context()))
		}
		settle()
		s.burn(t, "wren")
		settle()
		for _, c := range []*eventstore.Consumer{c, peer, quoting()} {
			status, _ := json.Marshal(c.Status(t.Context()))
			if strings.Contains(string(status), "WREN") || !strings.Contains(string(status), "FINCH") || strings.Count(string(status), `"Wrote"`) < 2 {
				t.Errorf("the status is %s", status)
			}
		}
		commands, err := store.Commits(t.Context(), eventstore.Slot{Log: "orders:quoting", Number: 1}, 10)
		var all []byte
		for _, command := range commands {
			all = append(all, command.Data...)
		}
		if stored := string(all); err != nil || strings.Contains(stored, "WREN") || !strings.Contains(stored, "FINCH") {
			t.Errorf("the control log has %s (%v)", stored, err)
		}
	})
}

type redactsACopy struct{ counted }

func (redactsACopy) Redact() {}

func TestARedactThatWouldChangeNothingIsRefusedAtTheStart(t *testing.T) {
	defer func() {
		if refusal := fmt.Sprint(recover()); !strings.Contains(refusal, "pointer receiver") {
			t.Errorf("got %s", refusal)
		}
	}()
	eventstore.NewEntities(start(t, memory.New(), newConfig(1)).Log, eventstore.Entity[int]{Events: []eventstore.Payload{redactsACopy{}}})
}

func TestAStoreThatCannotEraseSaysSo(t *testing.T) {
	s := openShelf(t, struct{ eventstore.Store }{memory.New()}, newConfig(1))
	s.fill(t, 0, 1, "wren")
	s.burn(t, "wren")
	if err := eventstore.AwaitErasure(t.Context(), s.Log); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
