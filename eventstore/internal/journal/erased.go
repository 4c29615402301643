package journal

import (
	"slices"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Erased is what a repeat of a redacted command gets.
var Erased = &Rejection{Code: "erased", Detail: "this request was answered before, and what it was about has since been erased"}

// Erases reports whether the record redacts all earlier ones of its entity.
func (r Record) Erases() bool {
	return slices.ContainsFunc(r.Events, func(e Event) bool { return e.Erases })
}

// forgetErased drops the recent commits up to the last that a new one redacts. So every process that has
// seen an erasure reads those commits from the store, whichever process rewrites them.
func (p *Partition) forgetErased(c *Commit) {
	var erasures map[string]int64
	for _, rec := range c.Records {
		if rec.Erases() {
			if erasures == nil {
				erasures = map[string]int64{}
			}
			erasures[rec.Key] = rec.Seq
		}
	}
	for i := len(p.recent) - 1; i >= 0 && erasures != nil; i-- {
		if slices.ContainsFunc(p.recent[i].Records, func(rec Record) bool { return rec.Seq < erasures[rec.Key] }) {
			for _, old := range p.recent[:i+1] {
				p.bytes -= old.size
			}
			p.recent = slices.Clone(p.recent[i+1:])
			return
		}
	}
}

// RunRows returns a run as a row for every place that may have one with the same first record.
func (p *Partition) RunRows(run Run) (rows []storage.Row) {
	first := run.Records[0]
	for _, key := range p.recordKeys(first.Key, first.Seq, first.Seq) {
		rows = append(rows, run.row(key))
	}
	return rows
}
