package check

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// Streams checks that the logs have no hole, and that each reader saw the very same events. A reader must
// be refused if, and only if, a restore has lost an event that it resumes from.
func Streams(h *history.History, logs []history.Log) Result {
	r := Result{Name: "streams", Claim: "each outside consumer saw each partition whole and in order, wherever it resumed, and was told of each fork", Unit: "deliveries"}
	for _, log := range logs {
		replay, versions := history.Session{After: log.After}, versionsOf(h, log)
		for _, e := range log.Events {
			replay.Seen = append(replay.Seen, e.Seen())
		}
		checkReader(&r, &history.Reader{Name: "a replay of " + log.Name, Sessions: []history.Session{replay}}, versions)
		for _, reader := range h.Readers {
			if reader.Log == log.Name {
				checkReader(&r, reader, versions)
			}
		}
	}
	return r
}

// checkReader reports only a reader's first fault. A reader resumes from offsets that it has reached,
// so sessions without a hole add up to a log without one.
func checkReader(r *Result, reader *history.Reader, versions []version) {
	last := versions[len(versions)-1]
	reached, got := maps.Clone(last.After), map[[2]int64]history.Seen{} // the latest at each partition and offset
	for _, session := range reader.Sessions {
		var cursor []history.Seen
		for p, offset := range session.After {
			if seen, known := got[[2]int64{int64(p), offset}]; known {
				cursor = append(cursor, seen)
			}
		}
		r.Checked += len(session.Seen)
		if fault := checkSession(session, cursor, versions); fault != "" {
			r.Fail(nil, "%s %s, on its connection of %.2f s", reader.Name, fault, session.Start.Seconds())
			return
		}
		for _, seen := range session.Seen {
			if got[[2]int64{int64(seen.Partition), seen.Offset}] = seen; last.has(seen) {
				reached[seen.Partition] = max(reached[seen.Partition], seen.Offset)
			}
		}
	}
	ends := reader.Until
	if ends == nil {
		ends = last.Heads
	}
	for _, p := range slices.Sorted(maps.Keys(ends)) {
		if reached[p] < ends[p] {
			r.Fail(nil, "%s came only to %d:%d of %d:%d", reader.Name, p, reached[p], p, ends[p])
			return
		}
	}
}

// checkSession wants one version of the log to have both the events that a session resumed from and those
// that it got. It returns the first fault, if any.
func checkSession(session history.Session, cursor []history.Seen, versions []version) (fault string) {
	at, fitting := maps.Clone(session.After), narrow(since(versions, session.Start), cursor...)
	for _, seen := range session.Seen {
		p := seen.Partition
		switch fitting = narrow(fitting, seen); {
		case seen.Offset != at[p]+1:
			return fmt.Sprintf("got %d:%d after %d:%d", p, seen.Offset, p, at[p])
		case len(narrow(since(versions, session.Start), seen)) == 0:
			return fmt.Sprintf("got an event at %d:%d that the log does not have there", p, seen.Offset)
		case len(fitting) == 0:
			return fmt.Sprintf("was carried across a restore: it got %d:%d after an event that was lost", p, seen.Offset)
		}
		at[p] = seen.Offset
	}
	if session.Refusal != "" && (!session.Forked || since(versions, session.End)[0].has(cursor...)) {
		return fmt.Sprintf("could not resume from %s (%s)", eventstore.Offsets(session.After), session.Refusal)
	}
	return ""
}

// since leaves out the versions that had been abandoned by some time.
func since(versions []version, at time.Duration) []version {
	return versions[slices.IndexFunc(versions, func(v version) bool { return v.ended == nil || v.ended.Down > at }):]
}

// narrow returns the versions that have some events.
func narrow(versions []version, events ...history.Seen) []version {
	return slices.DeleteFunc(slices.Clone(versions), func(v version) bool { return !v.has(events...) })
}
