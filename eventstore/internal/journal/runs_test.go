package journal

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// index keeps the row with the highest version in each place, as every store does.
type index struct {
	storage.Store
	rows map[[2]string]storage.Row
}

func (x index) put(row storage.Row) {
	if place := [2]string{row.Key, row.Sort}; row.Version > x.rows[place].Version {
		x.rows[place] = row
	}
}

func (x index) Scan(_ context.Context, _ storage.TableID, keys []string, r storage.Range) (rows []storage.Row, _ error) {
	for _, row := range x.rows {
		if slices.Contains(keys, row.Key) && row.Sort > r.After && row.Sort < r.Before {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// Three processes index one history, each in steps of its own. The history crosses into a new segment.
func TestOverlappingRunsGiveEachRecordOnce(t *testing.T) {
	const records, erasure = 200, 120
	before := SegmentRecords - 90
	before -= before % runRecords
	var history []Record
	for n := range int64(records) {
		history = append(history, Record{Key: "key", Seq: before + n + 1, Events: []Event{{Erases: n+1 == erasure}}})
	}
	for seed := range uint64(6) {
		dice, store := rand.New(rand.NewPCG(seed, 0)), index{rows: map[[2]string]storage.Row{}}
		p := &Partition{Store: store, Log: "log"}
		for range 3 {
			for step := range slices.Chunk(history, 1+dice.IntN(records/2)) {
				for _, run := range cutIntoRuns([]*Commit{{Records: step}}) {
					first := run.Records[0].Seq
					if first < before+erasure && run.Version >= before+erasure {
						t.Fatalf("seed %d: the erasure does not outrank the run from %d to %d", seed, first, run.Version)
					}
					store.put(run.row(p.segmentKey("key", segmentOf(first))))
				}
			}
		}
		for after := range records {
			want := history[after : after+1+dice.IntN(records-after)]
			got, err := p.Indexed(t.Context(), "key", want[0].Seq-1, want[len(want)-1].Seq)
			if err != nil || !slices.EqualFunc(got, want, func(a, b Record) bool { return a.Seq == b.Seq }) {
				t.Fatalf("seed %d: asking for %d records from %d on gave %d, and %v", seed, len(want), want[0].Seq, len(got), err)
			}
		}
	}
}
