package eventstore_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // The tests cause many failures on purpose.
	m.Run()
}

// captureLog returns what has been logged since. The test must not be parallel.
func captureLog(t *testing.T) func() string {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	before := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(file, nil)))
	t.Cleanup(func() { slog.SetDefault(before); _ = file.Close() })
	return func() string {
		logged, _ := os.ReadFile(file.Name())
		return string(logged)
	}
}

// counted says which command made a counter reach which total.
type counted struct {
	By    string `json:"by"`
	Total int    `json:"total"`
}

func (counted) EventType() string { return "Counted" }

type secret struct{ Bonus int }

func (secret) EventType() string { return "Secret" }
func (secret) Private()          {}

// The counter counts for itself, so an event that is applied twice or never shows in its state.
var counter = eventstore.Entity[int]{
	Events: []eventstore.Payload{counted{}, secret{}},
	Apply: func(n int, event eventstore.Payload) int {
		if s, ok := event.(secret); ok {
			return n + s.Bonus
		}
		return n + 1
	},
}

func count(by string) eventstore.Decision[int, int] {
	return func(n int) (int, []eventstore.Payload, error) {
		return n + 1, []eventstore.Payload{counted{by, n + 1}}, nil
	}
}

// A process has a log of counters open, as one instance of a service would.
type process struct {
	*eventstore.Log
	counters *eventstore.Entities[int]
}

func newConfig(partitions int) eventstore.LogConfig {
	return eventstore.LogConfig{Name: testenv.Unique("log"), Partitions: partitions}
}

func start(t *testing.T, store eventstore.Store, config eventstore.LogConfig) process {
	t.Helper()
	var log *eventstore.Log
	testenv.Eventually(t, "the log opens", func() bool {
		var err error
		if log, err = eventstore.OpenLog(t.Context(), store, config); err != nil && !passing(err) {
			t.Fatal(err)
		}
		return err == nil
	})
	t.Cleanup(log.Close)
	return process{log, eventstore.NewEntities(log, counter)}
}

func passing(err error) bool {
	return errors.Is(err, eventstore.ErrUnavailable) || errors.Is(err, eventstore.ErrOutcomeUnknown)
}

// execute sends a command until it has an answer, as a careful client does.
func (p process) execute(t *testing.T, cmd eventstore.Command, decide eventstore.Decision[int, int]) (result eventstore.Result[int], err error) {
	t.Helper()
	testenv.Eventually(t, "an answer", func() bool {
		result, err = eventstore.Execute(t.Context(), p.counters, cmd, decide)
		return !passing(err)
	})
	return result, err
}

// count returns the total that the command with this id was answered with.
func (p process) count(t *testing.T, key, id string) int {
	t.Helper()
	result, err := p.execute(t, eventstore.Command{Key: key, ID: id}, count(id))
	if err != nil {
		t.Error(err)
	}
	return result.Answer
}

// countMany sends n commands to a key at once.
func (p process) countMany(t *testing.T, key, idPrefix string, n int) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { p.count(t, key, fmt.Sprint(idPrefix, i)) })
	}
	all.Wait()
}

func (p process) total(t *testing.T, key string) int {
	t.Helper()
	n, err := eventstore.Read(t.Context(), p.counters, key, func(n int) int { return n })
	check(t, err)
	return n
}

// keyIn returns a key in one partition of two.
func keyIn(partition int) string {
	for i := 0; ; i++ {
		if key := fmt.Sprint("key", i); eventstore.PartitionOf(key, 2) == partition {
			return key
		}
	}
}

// collect reads at least n events.
func collect(t *testing.T, source eventstore.Source, from eventstore.Cursor, n int) (all []eventstore.Event) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	enough := errors.New("enough")
	err := eventstore.Subscribe(ctx, source, from, func(events []eventstore.Event) error {
		if all = append(all, events...); len(all) >= n {
			return enough
		}
		return nil
	})
	if !errors.Is(err, enough) {
		t.Errorf("got %d of %d events: %v", len(all), n, err)
	}
	return all
}

// wantCounting checks that the log has exactly n events, with no hole, each command once, and each
// decided on the state that the events before it make. It returns the total that each command reached.
func wantCounting(t *testing.T, source eventstore.Source, n int) map[string]int {
	t.Helper()
	offsets, totals, reached := eventstore.Offsets{}, map[string]int{}, map[string]int{}
	for _, e := range collect(t, source, eventstore.Cursor{}, n) {
		var c counted
		check(t, json.Unmarshal(e.Data, &c))
		offsets[e.Partition]++
		totals[e.Key]++
		if e.Offset != offsets[e.Partition] || c.Total != totals[e.Key] || reached[c.By] != 0 {
			t.Fatalf("event %d:%d of %s is %+v; want offset %d, total %d and a new command", e.Partition, e.Offset, e.Key, c, offsets[e.Partition], totals[e.Key])
		}
		reached[c.By] = c.Total
	}
	var heads eventstore.Cursor
	testenv.Eventually(t, "the heads", func() bool {
		var err error
		heads, err = source.Heads(t.Context())
		return err == nil
	})
	if len(reached) != n || !(eventstore.Cursor{Offsets: offsets}).Covers(heads) {
		t.Fatalf("read %d events and the heads are %v; want %d events", len(reached), heads.Offsets, n)
	}
	return reached
}

// A view is a consumer with a table that stores totals and one that derives them.
type view struct {
	*eventstore.Consumer
	stored, derived *eventstore.Table[int]
}

func newView(store eventstore.Store, source eventstore.Source, corner testenv.Apart) view {
	c := eventstore.NewConsumer(corner.Of(store), "view", source)
	v := view{c, eventstore.NewTable[int](c, "stored"), eventstore.NewTable[int](c, "derived")}
	eventstore.On(c, func(ctx context.Context, b *eventstore.Batch, e counted) error {
		return errors.Join(v.stored.Put(b, b.Event.Key, "", e.Total), v.derived.Update(ctx, b, b.Event.Key, "", func(n int) int { return n + 1 }))
	})
	return v
}

// run runs a consumer until stop is called or the test ends.
func run(t *testing.T, c *eventstore.Consumer) (stop func()) { return runOwning(t, c, nil) }

func runOwning(t *testing.T, c *eventstore.Consumer, owns func(partition int) bool) (stop func()) {
	check(t, c.CreateTables(t.Context()))
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { c.Run(ctx, owns) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

func catchUp(t *testing.T, c *eventstore.Consumer) {
	t.Helper()
	testenv.Eventually(t, "the consumer catches up", func() bool { return c.Status(t.Context()).State == "running" })
}

func (v view) wantTotal(t *testing.T, key string, want int) {
	t.Helper()
	for name, table := range map[string]*eventstore.Table[int]{"stored": v.stored, "derived": v.derived} {
		rows, err := table.Lookup(t.Context(), key)
		if err != nil || rows[key].Value != want {
			t.Errorf("the %s total of %s is %d (%v); want %d", name, key, rows[key].Value, err, want)
		}
	}
}

// A faultyStore lets a test stand between a caller and a real store. Each hook gets the real call.
type faultyStore struct {
	eventstore.Store
	append  func(real func() ([]byte, error)) ([]byte, error)
	commits func(real []eventstore.Commit) ([]eventstore.Commit, error)
	put     func(table string, real func() error) error
}

var errInjected = fmt.Errorf("%w: injected", eventstore.ErrUnavailable)

func (f faultyStore) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	if f.append == nil || slot.Partition < 0 {
		return f.Store.Append(ctx, slot, data)
	}
	return f.append(func() ([]byte, error) { return f.Store.Append(context.WithoutCancel(ctx), slot, data) })
}

func (f faultyStore) Commits(ctx context.Context, from eventstore.Slot, limit int) ([]eventstore.Commit, error) {
	page, err := f.Store.Commits(ctx, from, limit)
	if f.commits == nil || from.Partition < 0 || err != nil {
		return page, err
	}
	return f.commits(page)
}

func (f faultyStore) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	if f.put == nil {
		return f.Store.Put(ctx, table, rows)
	}
	return f.put(table.Name, func() error { return f.Store.Put(context.WithoutCancel(ctx), table, rows) })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
