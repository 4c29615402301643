package check

import (
	"slices"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

func ofType(events []history.Event, name string) []history.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e history.Event) bool { return e.Type != name })
}

// isByTimer reports whether an event posts a scheduled chirp.
func (w *world) isByTimer(e history.Event) bool {
	return e.Type == "ChirpPosted" && len(ofType(w.histories[e.Key], "ChirpScheduled")) > 0
}

// Timers checks the scheduled chirps. [Once] has found the event of each cancel that was acknowledged.
func Timers(h *history.History, logs []history.Log) Result {
	r := Result{Name: "timers", Claim: "a scheduled chirp is posted once and never early, unless its cancel came first", Unit: "scheduled chirps"}
	asked := map[string]*history.Op{}
	for _, op := range h.Ops {
		if op.Kind == history.Schedule {
			asked[op.Target] = op
		}
	}
	r.Checked = len(asked)
	for _, branch := range h.Branches() {
		if branch.Ended != nil && branch.Ended.Log != "chirp" {
			continue
		}
		w := fold(branch.Logs(logs))
		for key, op := range asked {
			checkTimer(&r, op, w.histories[key], branch.Ended == nil)
		}
		for _, op := range branch.Ops {
			if op.Kind == history.Cancel && op.Result().Outcome == history.Rejected && len(ofType(w.histories[op.Target], "ChirpPosted")) == 0 {
				r.Fail(op, "it was told that the chirp had been posted, and the log has no such chirp")
			}
		}
	}
	return r
}

// checkTimer takes the events of one chirp. A log that was abandoned may have ended before its time came.
func checkTimer(r *Result, op *history.Op, events []history.Event, final bool) {
	posted := ofType(events, "ChirpPosted")
	cancelled := slices.ContainsFunc(events, func(e history.Event) bool { return effectOf(e).kind == history.Cancel })
	switch {
	case len(posted) == 0:
		if final && len(events) > 0 && !cancelled {
			r.Fail(op, "it was neither posted nor cancelled")
		}
	case len(posted) > 1:
		r.Fail(op, "it was posted %d times", len(posted))
	case cancelled:
		r.Fail(op, "it was both cancelled and posted")
	case posted[0].Time.Before(op.At):
		r.Fail(op, "it was posted %s early", op.At.Sub(posted[0].Time))
	case posted[0].Data.Message != op.Text:
		r.Fail(op, "it was posted as %q", posted[0].Data.Message)
	}
}
