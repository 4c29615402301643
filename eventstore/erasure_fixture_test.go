package eventstore_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/chirper/chirper/eventstore"
)

// A diary has public and private text. Burning it erases both.
type (
	wrote struct {
		Text string `json:"text"`
		Page int    `json:"page"`
	}
	whispered struct{ Text string }
	burned    struct{}
)

func (wrote) EventType() string     { return "Wrote" }
func (e *wrote) Redact()            { e.Text = "" }
func (whispered) EventType() string { return "Whispered" }
func (whispered) Private()          {}
func (e *whispered) Redact()        { e.Text = "" }
func (burned) EventType() string    { return "Burned" }
func (burned) Erases()              {}

type diary struct {
	Pages int
	Texts string // all of them, so that a snapshot has all
}

var diaryEntity = eventstore.Entity[diary]{
	Events: []eventstore.Payload{wrote{}, whispered{}, burned{}},
	Apply: func(d diary, event eventstore.Payload) diary {
		switch e := event.(type) {
		case wrote:
			d.Pages, d.Texts = e.Page, d.Texts+e.Text
		case whispered:
			d.Texts += e.Text
		}
		return d
	},
}

// write quotes the text in its answer, or in its rejection.
func write(text string) eventstore.Decision[diary, string] {
	return func(d diary) (string, []eventstore.Payload, error) {
		switch {
		case strings.HasSuffix(text, "!"):
			return "", nil, eventstore.Reject("too_loud", "%s is too loud", text)
		case strings.HasSuffix(text, "…"):
			return text, []eventstore.Payload{whispered{text}}, nil
		}
		return text, []eventstore.Payload{wrote{text, d.Pages + 1}}, nil
	}
}

func burn(diary) (string, []eventstore.Payload, error) {
	return "", []eventstore.Payload{burned{}}, nil
}

// A shelf is one process with a log of diaries.
type shelf struct {
	*eventstore.Log
	diaries *eventstore.Entities[diary]
}

func openShelf(t testing.TB, store eventstore.Store, config eventstore.LogConfig) shelf {
	t.Helper()
	log, err := eventstore.OpenLog(t.Context(), store, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(log.Close)
	return shelf{log, eventstore.NewEntities(log, diaryEntity)}
}

// idle leaves all upkeep to other processes.
func (s shelf) idle() shelf {
	s.Own(func(int) bool { return false })
	return s
}

// page returns a command of a diary. Its text has the key, in capitals.
func page(key string, n int) (eventstore.Command, eventstore.Decision[diary, string]) {
	text := fmt.Sprint(strings.ToUpper(key), " ", n, []string{".", ".", "…", "!"}[n%4])
	return eventstore.Command{Key: key, ID: fmt.Sprint("page ", n), Request: text}, write(text)
}

func (s shelf) write(ctx context.Context, key string, n int) error {
	cmd, decide := page(key, n)
	_, err := eventstore.Execute(ctx, s.diaries, cmd, decide)
	return err
}

// fill writes some pages of each diary at once, so that the diaries share commits.
func (s shelf) fill(t *testing.T, from, to int, keys ...string) {
	var all sync.WaitGroup
	for n := from; n < to; n++ {
		for _, key := range keys {
			all.Go(func() {
				if err := s.write(t.Context(), key, n); err != nil && n%4 != 3 {
					t.Error(err)
				}
			})
		}
	}
	all.Wait()
}

func (s shelf) burn(t *testing.T, key string) {
	t.Helper()
	_, err := eventstore.Execute(t.Context(), s.diaries, eventstore.Command{Key: key}, burn)
	check(t, err)
}

func (s shelf) read(t *testing.T, key string) diary {
	t.Helper()
	d, err := eventstore.Read(t.Context(), s.diaries, key, func(d diary) diary { return d })
	check(t, err)
	return d
}

func (s shelf) events(t *testing.T) []eventstore.Event {
	heads, err := s.Heads(t.Context())
	check(t, err)
	return collect(t, s, eventstore.Cursor{}, int(heads.Offsets[0]))
}

// lastPages is a projection that copies text, and drops its copy when the diary is burned.
func lastPages(store eventstore.Store, source eventstore.Source) (*eventstore.Consumer, *eventstore.Table[string]) {
	c := eventstore.NewProjection(store, "last pages", source)
	table := eventstore.NewTable[string](c, "stored").Cached(1 << 20)
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e wrote) error {
		return table.Put(b, b.Event.Key, "", e.Text)
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, _ burned) error { return table.Delete(b, b.Event.Key, "") })
	return c, table
}

func exportOf(t *testing.T, store eventstore.Store, log string) *bytes.Buffer {
	var file bytes.Buffer
	check(t, eventstore.Export(t.Context(), &file, map[string]eventstore.Store{log: store}, func(int64) {}))
	return &file
}

// copiesIn counts the places that have some text, by their kind: commit, record, receipt or state.
func copiesIn(t *testing.T, store eventstore.Store, log, text string) map[string]int {
	t.Helper()
	copies := map[string]int{}
	for line := range strings.Lines(exportOf(t, store, log).String()) {
		if strings.Contains(line, text) {
			copies["commit"]++
		}
	}
	check(t, store.Walk(t.Context(), index, func(row eventstore.Row) {
		if kind, _, _ := strings.Cut(row.Sort, "/"); strings.HasPrefix(row.Key, log) && bytes.Contains(row.Value, []byte(text)) {
			copies[kind]++
		}
	}))
	return copies
}

func wantNoCopy(t *testing.T, store eventstore.Store, log, text string) {
	t.Helper()
	if copies := copiesIn(t, store, log, text); len(copies) > 0 {
		t.Fatalf("%s is still in %v", text, copies)
	}
}

// A guarded store lets a test fail, count or hold up each write. Guard gets the table's name, or what else is done.
type guarded struct {
	eventstore.ErasingStore
	guard func(what string, write func() error) error
}

func (g guarded) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return g.guard(table.Name, func() error { return g.ErasingStore.Put(context.WithoutCancel(ctx), table, rows) })
}

func (g guarded) Replace(ctx context.Context, slot eventstore.Slot, old, data []byte) (held []byte, err error) {
	err = g.guard("replace", func() (err error) { held, err = g.ErasingStore.Replace(ctx, slot, old, data); return err })
	return held, err
}

func (g guarded) Scrub(ctx context.Context) error {
	return g.guard("scrub", func() error { return g.ErasingStore.Scrub(ctx) })
}
