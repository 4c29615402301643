package eventstore_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// format1 stores a log of two partitions as the first release did, with one event in partition 0.
func format1(t *testing.T, store eventstore.Store) eventstore.LogConfig {
	config := newConfig(2)
	for partition, data := range map[int]string{
		-1: `{"format":1,"epoch":"old","partitions":2}`,
		0: `{"id":"first","records":[{"key":"` + keyIn(0) + `","seq":1,"offset":1,"time":"2026-01-01T00:00:00Z",` +
			`"events":[{"type":"Counted","offset":1,"data":{"by":"old","total":1}}]}]}`,
	} {
		_, err := store.Append(t.Context(), eventstore.Slot{Log: config.Name, Partition: partition, Number: 1}, []byte(data))
		check(t, err)
	}
	return config
}

// dying is the store of a process that is killed after some appends.
type dying struct {
	eventstore.Store
	appends atomic.Int32
	kill    context.CancelFunc
}

func (d *dying) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	if d.appends.Add(-1) < 0 {
		d.kill()
		return nil, errInjected
	}
	return d.Store.Append(context.WithoutCancel(ctx), slot, data)
}

func TestAMigrationThatIsKilledAtAnyStepIsFinishedByTheNextStart(t *testing.T) {
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		const steps = 4 // the description, a fence in each partition, and the description again
		for done := range steps + 1 {
			config := format1(t, store)
			ctx, kill := context.WithCancel(t.Context())
			first := &dying{Store: store, kill: kill}
			first.appends.Store(int32(done))
			if log, err := eventstore.OpenLog(ctx, first, config); (err == nil) != (done == steps) {
				t.Fatalf("killed after %d steps, it says %v", done, err)
			} else if err == nil {
				log.Close()
			}
			kill()

			p := start(t, store, config)
			wantFenced(t, p.Log)
			p.count(t, keyIn(0), "new")
			wantCounting(t, p.Log, 2)
			if events := collect(t, p.Log, eventstore.Cursor{}, 2); events[0].ID != "old:0:1" || !strings.HasPrefix(events[1].ID, "old:0:2:") {
				t.Errorf("the ids are %s and %s", events[0].ID, events[1].ID)
			}
		}
	})
}

// wantFenced checks that the first release can neither open the log nor decode the end of any partition.
func wantFenced(t *testing.T, log *eventstore.Log) {
	t.Helper()
	for partition := -1; partition < log.Partitions(); partition++ {
		commits, err := log.Commits(t.Context(), partition, 1, 64)
		check(t, err)
		var released struct {
			Format    int
			Migrating bool
			Records   []struct{}
		}
		err = json.Unmarshal(commits[len(commits)-1].Data, &released)
		if partition < 0 && (released.Format != 2 || released.Migrating) || partition >= 0 && err == nil {
			t.Errorf("partition %d ends in %s", partition, commits[len(commits)-1].Data)
		}
	}
}

func TestAMigratedLogKeepsItsIDsThroughAnExport(t *testing.T) {
	t.Parallel()
	store, moved := memory.New(), memory.New()
	config := format1(t, store)
	p := start(t, store, config)
	p.count(t, keyIn(0), "new")
	var file bytes.Buffer
	check(t, eventstore.Export(t.Context(), &file, map[string]eventstore.Store{config.Name: store}, func(int64) {}))
	check(t, eventstore.Import(t.Context(), &file, map[string]eventstore.Store{config.Name: moved}, func(int64) {}))

	before, after := collect(t, p.Log, eventstore.Cursor{}, 2), collect(t, start(t, moved, config).Log, eventstore.Cursor{}, 2)
	if fmt.Sprint(before) != fmt.Sprint(after) {
		t.Errorf("the events were\n%v\nand are\n%v", before, after)
	}
}
