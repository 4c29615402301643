package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// Once checks that each write took effect exactly once. An acknowledged write names an offset. Its event
// must be there, unless the events up to there make it a no-op. In turn, every event of the run's users
// must come from a write of its own that was not refused, or else from a timer, a block or an erasure.
func Once(h *history.History, logs []history.Log) Result {
	r := Result{Name: "once", Claim: "every acknowledged write is in the log exactly once, and no refused one is", Unit: "writes", Checked: len(h.Writes())}
	// An export cuts each partition at another moment, so a backup may have an effect and lack its cause.
	erased, blocks := everErased(h, logs), ofType(append(eventsOf(logs), h.Lost()...), "UserBlocked")
	for _, branch := range h.Branches() {
		l, w := newLedger(h.Own(), branch.Logs(logs)), fold(branch.Logs(logs))
		for _, op := range branch.Writes() {
			if op.Kind != history.Upload && op.Kind != history.DeleteAccount { // Each has a check of its own.
				l.claim(&r, op)
			}
		}
		for _, e := range l.events {
			if !l.claimed[e.Place()] && !w.isByTimer(e) && !isByBlock(e, blocks, h.Skew) && !isByErasure(e, erased) {
				l.explain(&r, e)
			}
		}
	}
	return r
}

// A ledger matches the writes of one branch with its events.
type ledger struct {
	heads   map[string]map[int]int64 // by log
	events  []history.Event          // those that the run's users asked for
	places  map[string]history.Event
	cells   map[effect][]history.Event
	inboxes map[string][]int64 // the offsets of each user's notifications

	claimed map[string]bool          // the places that an acknowledgement names
	writes  map[effect][]*history.Op // by cell
}

func newLedger(own map[string]bool, logs []history.Log) *ledger {
	l := &ledger{
		heads: map[string]map[int]int64{}, places: map[string]history.Event{}, cells: map[effect][]history.Event{},
		inboxes: map[string][]int64{}, claimed: map[string]bool{}, writes: map[effect][]*history.Op{},
	}
	for _, log := range logs {
		l.heads[log.Name] = log.Heads
		for _, e := range log.Events {
			if did := effectOf(e); own[did.user] {
				l.places[e.Place()], l.cells[did.cell()], l.events = e, append(l.cells[did.cell()], e), append(l.events, e)
			} else if e.Type == "Notified" {
				l.inboxes[e.Data.UserID] = append(l.inboxes[e.Data.UserID], e.Offset)
			}
		}
	}
	return l
}

// due returns what a write should do at an offset. Nobody can mark more as read than their inbox has,
// which after a restore may be less than they saw.
func (l *ledger) due(op *history.Op, offset int64) effect {
	want := effectAskedBy(op)
	if op.Kind == history.MarkRead {
		asked, _ := strconv.Atoi(op.Text)
		there, _ := slices.BinarySearch(l.inboxes[op.User], offset+1)
		want.text = strconv.Itoa(min(asked, there))
	}
	return want
}

// claim looks for the event of a write, if that was acknowledged.
func (l *ledger) claim(r *Result, op *history.Op) {
	cell, result := effectAskedBy(op).cell(), op.Result()
	if l.writes[cell] = append(l.writes[cell], op); result.Outcome != history.Done {
		return
	}
	var at history.Event
	_, err := fmt.Sscan(strings.ReplaceAll(result.Offset, ":", " "), &at.Log, &at.Partition, &at.Offset)
	switch e, found := l.places[result.Offset]; {
	case err != nil:
		r.Fail(op, "it was acknowledged with the offset %q", result.Offset)
	case found && l.due(op, at.Offset).isIn(e):
		l.claimed[result.Offset] = true
	case at.Offset > l.heads[at.Log][at.Partition]:
		r.Fail(op, "it was acknowledged at %s, and that partition ends at %d", result.Offset, l.heads[at.Log][at.Partition])
	case !isNoOp(l.due(op, at.Offset), l.cells[cell], at.Offset):
		r.Fail(op, "it was acknowledged at %s, and its event is not there", result.Offset)
	}
}

// explain takes an event that no acknowledgement names. It must come from a write of unknown outcome.
func (l *ledger) explain(r *Result, e history.Event) {
	cell := effectOf(e).cell()
	ops := slices.DeleteFunc(slices.Clone(l.writes[cell]), func(op *history.Op) bool { return !l.due(op, e.Offset).isIn(e) })
	if i := slices.IndexFunc(ops, func(op *history.Op) bool { return op.Result().Outcome == history.Unknown }); i >= 0 {
		l.writes[cell] = slices.DeleteFunc(l.writes[cell], func(op *history.Op) bool { return op == ops[i] })
		return
	}
	// Many writes may ask for the same like or follow. The suspect is one that was refused or sent twice.
	switch i := slices.IndexFunc(ops, func(op *history.Op) bool { return op.Result().Outcome != history.Done }); {
	case i >= 0:
		r.Fail(ops[i], "it was refused, and %s at %s belongs to no other write", e.Type, e.Place())
	case len(ops) > 0:
		i = max(0, slices.IndexFunc(ops, func(op *history.Op) bool { return len(op.Tries) > 1 }))
		r.Fail(ops[i], "it took effect twice: %s at %s belongs to no other write", e.Type, e.Place())
	default:
		r.Fail(nil, "nobody asked for the %s of %s at %s", e.Type, e.Key, e.Place())
	}
}
