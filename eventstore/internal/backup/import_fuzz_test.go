package backup_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/internal/backup"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// The keys "a" and "b" lie in partition 1 of 2, and "d" in partition 0.
const exportWithoutChecks = `{"logs":{"log":{"format":1,"epoch":"e","partitions":2}}}
{"log":"log","slot":1,"commit":{"id":"1","records":[{"key":"d","seq":1,"events":[{"type":"Counted","offset":1,"data":{}}],"offset":1}]}}
{"log":"log","slot":2,"commit":{"id":"2","records":[{"key":"d","seq":2,"events":[{"type":"Secret","data":{}},{"type":"Counted","offset":2,"data":{}}],"offset":2}]}}
{"log":"log","partition":1,"slot":1,"commit":{"id":"3","records":[{"key":"a","seq":1,"offset":0},{"key":"b","seq":1,"events":[{"type":"Counted","offset":1,"data":{}}],"offset":1}]}}
{"commits":3}
`

// A file is either refused and leaves no events that can be read, or becomes a sound log.
func FuzzImport(f *testing.F) {
	sound := backup.WithChecks([]byte(exportWithoutChecks))
	if err := importBytes(f, memory.New(), sound); err != nil {
		f.Fatal(err)
	}
	f.Add(sound, false)
	f.Add(sound[:len(sound)/2], false)
	f.Add(bytes.Replace(sound, []byte(`"offset":2`), []byte(`"offset":3`), 1), false)
	for _, edit := range [][2]string{
		{`"partitions":2`, `"partitions":257`},
		{`"epoch":"e"`, `"epoch":""`},
		{`"epoch":"e"`, `"epoch":"E"`},
		{`"offset":2`, `"offset":3`},
		{`"offset":2,`, `"offset":1,`},
		{`"offset":2}`, `"offset":1}`},
		{`"key":"b"`, `"key":"d"`},
		{`"slot":2`, `"slot":3`},
		{`"partition":1`, `"partition":-1`},
	} {
		f.Add([]byte(strings.ReplaceAll(exportWithoutChecks, edit[0], edit[1])), true)
	}
	f.Add([]byte(`{"logs":{"log":{"format":1,"epoch":"e"}}}`+"\n"+`{"commits":0}`), true)

	f.Fuzz(func(t *testing.T, file []byte, fixChecks bool) {
		if fixChecks {
			file = backup.WithChecks(file)
		}
		store := memory.New()
		refusal := importBytes(t, store, file)
		log, err := eventstore.OpenLog(t.Context(), store, eventstore.LogConfig{Name: "log"})
		if err != nil {
			if refusal == nil {
				t.Fatalf("it was imported and does not open: %v", err)
			}
			return
		}
		defer log.Close()
		if events := wantSound(t, log); refusal != nil && events > 0 {
			t.Fatalf("it was refused (%v) and left %d events", refusal, events)
		}

		first, again := exportBytes(t, store), memory.New()
		check(t, importBytes(t, again, first))
		if second := exportBytes(t, again); !bytes.Equal(first, second) {
			t.Errorf("the export\n%s\ncame back as\n%s", first, second)
		}
	})
}

func importBytes(t testing.TB, store eventstore.Store, file []byte) error {
	return eventstore.Import(t.Context(), bytes.NewReader(file), map[string]eventstore.Store{"log": store}, func(int64) {})
}

func exportBytes(t *testing.T, store eventstore.Store) []byte {
	var file bytes.Buffer
	check(t, eventstore.Export(t.Context(), &file, map[string]eventstore.Store{"log": store}, func(int64) {}))
	return file.Bytes()
}

// wantSound reads a log up to its heads. Each event must follow the last, in its key's partition.
func wantSound(t *testing.T, log *eventstore.Log) (events int) {
	heads, err := log.Heads(t.Context())
	check(t, err)
	// A stream takes the epoch in any case, and an empty one for any log.
	if n := log.Partitions(); n < 1 || n > eventstore.MaxPartitions || heads.Epoch == "" || heads.Epoch != strings.ToLower(strings.TrimSpace(heads.Epoch)) {
		t.Fatalf("it has %d partitions and the epoch %q", n, heads.Epoch)
	}
	at := eventstore.Cursor{Offsets: eventstore.Offsets{}}
	if at.Covers(heads) {
		return 0
	}
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	atHeads := errors.New("at the heads")
	err = log.Follow(ctx, eventstore.Cursor{}, func(page []eventstore.Event) error {
		for _, e := range page {
			at.Offsets[e.Partition]++
			if e.Offset != at.Offsets[e.Partition] || !heads.Covers(at) || eventstore.PartitionOf(e.Key, log.Partitions()) != e.Partition {
				t.Fatalf("%+v came at %v, and the heads are %v", e, at.Offsets, heads.Offsets)
			}
		}
		if events += len(page); at.Covers(heads) {
			return atHeads
		}
		return nil
	})
	if !errors.Is(err, atHeads) {
		t.Fatalf("the stream stops at %v, before the heads %v: %v", at.Offsets, heads.Offsets, err)
	}
	return events
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
