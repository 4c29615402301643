package check

import (
	"maps"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// Streams checks that the logs have no hole, and that each reader saw the very same events.
func Streams(h *history.History, logs []history.Log) Result {
	r := Result{Name: "streams", Claim: "each outside consumer saw each partition whole and in order, wherever it resumed", Unit: "deliveries"}
	for _, log := range logs {
		replay, inLog := history.Session{After: log.After}, map[history.Seen]bool{}
		for _, e := range log.Events {
			seen := e.Seen()
			replay.Seen, inLog[seen] = append(replay.Seen, seen), true
		}
		checkReader(&r, &history.Reader{Name: "a replay of " + log.Name, Sessions: []history.Session{replay}}, log, inLog)
		for _, reader := range h.Readers {
			if reader.Log == log.Name {
				checkReader(&r, reader, log, inLog)
			}
		}
	}
	return r
}

// checkReader reports only a reader's first fault. A reader resumes from offsets that it has reached,
// so sessions without a hole add up to a log without one.
func checkReader(r *Result, reader *history.Reader, log history.Log, inLog map[history.Seen]bool) {
	reached := maps.Clone(log.After)
	for _, session := range reader.Sessions {
		at := maps.Clone(session.After)
		for _, seen := range session.Seen {
			r.Checked++
			switch p := seen.Partition; {
			case seen.Offset != at[p]+1:
				r.Fail(nil, "%s got %d:%d after %d:%d, on its connection of %.2f s", reader.Name, p, seen.Offset, p, at[p], session.Start.Seconds())
				return
			case !inLog[seen] && (seen.Offset <= log.Heads[p] || !log.Shared):
				r.Fail(nil, "%s got an event at %d:%d that the log does not have there", reader.Name, p, seen.Offset)
				return
			default:
				at[p], reached[p] = seen.Offset, max(reached[p], seen.Offset)
			}
		}
		if session.Refusal != "" {
			r.Fail(nil, "%s could not resume from %s: %s", reader.Name, eventstore.Offsets(session.After), session.Refusal)
			return
		}
	}
	for _, p := range slices.Sorted(maps.Keys(log.Heads)) {
		if reached[p] < log.Heads[p] {
			r.Fail(nil, "%s came only to %d:%d of %d:%d", reader.Name, p, reached[p], p, log.Heads[p])
			return
		}
	}
}
