package journal

import "context"

// History visits an entity's records in (after, upTo] in order: those in the index, then those in the log's tail.
func (p *Partition) History(ctx context.Context, entity string, after, upTo int64, visit func(Record)) error {
	next := func(rec Record) {
		if rec.Key == entity && rec.Seq == after+1 && after < upTo { // The two overlap.
			after++
			visit(rec)
		}
	}
	checkpoint := p.Checkpoint()
	for more := true; more; {
		page, err := p.Indexed(ctx, entity, after, min(upTo, after+PageOfRecords))
		for _, rec := range page {
			next(rec)
		}
		if err != nil || after == upTo {
			return err
		}
		more = len(page) == PageOfRecords
	}
	if err := p.Refresh(ctx); err != nil {
		return err
	}
	return p.EachRecord(ctx, checkpoint.Slot, p.Head().Slot, next)
}
