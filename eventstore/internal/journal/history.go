package journal

import (
	"context"
	"encoding/json"
)

// History visits all of an entity's records in order: those in the index, then those in the log's tail.
func (p *Partition) History(ctx context.Context, entity string, visit func(Record)) error {
	var seq int64
	next := func(rec Record) {
		if rec.Key == entity && rec.Seq == seq+1 { // The two overlap, and the index may have gaps.
			seq++
			visit(rec)
		}
	}
	checkpoint := p.Checkpoint()
	for before := int64(-PageOfRecords); seq-before == PageOfRecords; {
		before = seq
		rows, err := p.Indexed(ctx, entity, seq)
		if err != nil {
			return err
		}
		for _, row := range rows {
			var rec Record
			if err := json.Unmarshal(row.Value, &rec); err != nil {
				return err
			}
			next(rec)
		}
	}
	if err := p.Refresh(ctx); err != nil {
		return err
	}
	return p.EachRecord(ctx, checkpoint.Slot, p.Head().Slot, next)
}
