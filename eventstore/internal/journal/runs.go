package journal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// A row costs a database far more than its bytes do, so a busy entity's records share rows of the index.
// Two processes may cut the same records into different runs, which then overlap. This file is part of
// the stored format.

const (
	runRecords = 50 // No run crosses a multiple of this, so a reader knows where to start.
	runBytes   = 32 << 10
)

// A Run is one row of the index: consecutive records of an entity. Its sort key is that of the first. Its
// version is the number of the last, or else of the erasure that has redacted it.
type Run struct {
	Records []Record
	Version int64
}

// RecordSort is the sort key of the run that starts with a record.
func RecordSort(seq int64) string { return fmt.Sprintf("record/%012d", seq) }

// cutIntoRuns starts a new run at each erasure, so that the erasure's number outranks every run with a record before it.
func cutIntoRuns(commits []*Commit) []*Run {
	var runs []*Run
	last, room := map[string]*Run{}, map[string]int{} // by entity
	for _, c := range commits {
		for _, rec := range c.Records {
			run := last[rec.Key]
			if run == nil || rec.Seq%runRecords == 1 || rec.Erases() || rec.Size() > room[rec.Key] {
				run = &Run{}
				runs, last[rec.Key], room[rec.Key] = append(runs, run), run, runBytes
			}
			run.Records, run.Version = append(run.Records, rec), rec.Seq
			room[rec.Key] -= rec.Size()
		}
	}
	return runs
}

// A storedRun is its first record with the others inside. So a row of format 1 is a run of one, and a
// program of that format that is still running sees a gap, which it expects, and not a damaged row.
type storedRun struct {
	Record
	Rest []Record `json:"rest,omitempty"`
}

func (r Run) row(key string) storage.Row {
	first := r.Records[0]
	return storage.Row{Key: key, Sort: RecordSort(first.Seq), Value: storage.Marshal(&storedRun{first, r.Records[1:]}), Version: r.Version}
}

// DecodeRun reads a row of the index.
func DecodeRun(row storage.Row) (Run, error) {
	var stored storedRun
	if err := storage.Unmarshal(row.Value, &stored); err != nil || stored.Seq == 0 {
		return Run{}, fmt.Errorf("row %s of %.80q in the index is %w", row.Sort, row.Key, storage.ErrDamaged)
	}
	return Run{append([]Record{stored.Record}, stored.Rest...), row.Version}, nil
}

// Runs returns those that may have an entity's records in (after, upTo], in the order of their first records.
func (p *Partition) Runs(ctx context.Context, entity string, after, upTo int64) ([]Run, error) {
	after -= after % runRecords
	between := storage.Range{After: RecordSort(after), Before: RecordSort(upTo + 1), Limit: int(upTo - after)}
	rows, err := p.Store.Scan(ctx, IndexTable, p.recordKeys(entity, after+1, upTo), between)
	slices.SortFunc(rows, func(a, b storage.Row) int { return cmp.Compare(a.Sort, b.Sort) })
	runs := make([]Run, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		runs[i], err = DecodeRun(rows[i])
	}
	if err != nil {
		return nil, err
	}
	return runs, nil
}

// Join returns the records in (after, upTo] once each, as far as the first that the runs lack.
func Join(runs []Run, after, upTo int64) (records []Record) {
	for _, run := range runs {
		for _, rec := range run.Records {
			if rec.Seq == after+1 && after < upTo {
				records, after = append(records, rec), rec.Seq
			}
		}
	}
	return records
}
