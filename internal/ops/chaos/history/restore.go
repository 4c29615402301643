package history

import (
	"slices"
	"time"
)

// A Restore put a backup in place of one service's log.
//
//	the export begins        the service is down
//	───────┬───────────┬─────────────┤  the abandoned log
//	       the backup ends
//	                   └─────────────────────  the log from then on
//
// The service stays down until every request that was sent to it before has ended. So the time at which a
// try began tells which of the two logs responded.
type Restore struct {
	Log      string        `json:"log"`
	Exported time.Duration `json:"exported"` // when the export began
	Down     time.Duration `json:"down"`     // when the last instance had ended
	Files    string        `json:"files"`    // the folder with both logs

	Backup    Log `json:"-"`
	Abandoned Log `json:"-"`
}

// MayLose reports whether a try was answered too late for the backup to be sure to have it, and before the restore.
func (r *Restore) MayLose(try Try) bool {
	return try.Outcome.Definite() && try.End >= r.Exported && try.Start < r.Down
}

// Keeps reports whether the backup has a write, even one that changed nothing.
func (r *Restore) Keeps(op *Op) bool { return r.Backup.Commands[op.User+":"+op.Key] }

// Lost returns the events that the backup lacks.
func (r *Restore) Lost() []Event {
	return slices.DeleteFunc(slices.Clone(r.Abandoned.Events), func(e Event) bool { return e.Offset <= r.Backup.Heads[e.Partition] })
}

// MayHaveLost reports whether any restore may have undone an operation.
func (h *History) MayHaveLost(op *Op) bool {
	return slices.ContainsFunc(h.Restores, func(r *Restore) bool {
		return r.Log == op.Kind.Service() && slices.ContainsFunc(op.Tries, r.MayLose)
	})
}

// Lost returns the events that any restore has lost.
func (h *History) Lost() (events []Event) {
	for _, r := range h.Restores {
		events = append(events, r.Lost()...)
	}
	return events
}

// A Branch is a history without a fork, in which all guarantees hold.
type Branch struct {
	Ops   []*Op
	Ended *Restore // nil for the last
}

// Branches returns a branch for each restore, with the operations on its log until then. The last branch
// has those on all logs, until the end of the run. None has the responses that an earlier restore undid.
func (h *History) Branches() (branches []Branch) {
	ops := h.Ops
	for _, r := range h.Restores {
		branches = append(branches, Branch{r.before(ops), r})
		ops = r.after(ops)
	}
	return append(branches, Branch{Ops: ops})
}

// Logs returns those that the branch ended with, given those that the run ended with.
func (b Branch) Logs(last []Log) []Log {
	if b.Ended == nil {
		return last
	}
	return []Log{b.Ended.Abandoned}
}

// Writes returns the operations that ask for a change.
func (b Branch) Writes() []*Op { return writes(b.Ops) }

func (r *Restore) before(ops []*Op) (earlier []*Op) {
	for _, op := range ops {
		if op.Kind.Service() == r.Log {
			earlier = appendWithout(earlier, op, func(try Try) bool { return try.Start >= r.Down })
		}
	}
	return earlier
}

// after forgets what the restore undid. A write that it lost is as if it had never been answered: a repeat
// is decided afresh, and a try of unknown outcome may still arrive.
func (r *Restore) after(ops []*Op) (left []*Op) {
	lostChirps := map[string]bool{}
	for _, op := range ops {
		switch result := op.Result(); {
		case op.Kind.Service() != r.Log || r.Keeps(op):
			left = append(left, op)
		case op.Kind == ReadBack && lostChirps[op.Target]:
		default:
			if op.Kind == Post && r.MayLose(result) {
				lostChirps[op.User+"/"+result.Response.UUID] = true
			}
			left = appendWithout(left, op, r.MayLose)
		}
	}
	return left
}

// appendWithout adds a copy of an operation that lacks some tries, unless none would be left.
func appendWithout(ops []*Op, op *Op, drop func(Try) bool) []*Op {
	rest := *op
	if rest.Tries = slices.DeleteFunc(slices.Clone(op.Tries), drop); len(rest.Tries) == 0 {
		return ops
	}
	return append(ops, &rest)
}
