package check

import (
	"slices"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// Restores checks that each backup is whole, and that each restore left the backup and nothing else.
func Restores(h *history.History, logs []history.Log) Result {
	r := Result{Name: "restores", Claim: "a restore loses no write that was acknowledged before its export began, and no event id is used twice", Unit: "restores"}
	for _, branch := range h.Branches()[:len(h.Restores)] {
		r.Checked++
		for _, op := range branch.Writes() {
			if result := op.Result(); result.Outcome == history.Done && !branch.Ended.MayLose(result) && !branch.Ended.Keeps(op) {
				r.Fail(op, "it was acknowledged before the export of %.2f s began, and is not in it", branch.Ended.Exported.Seconds())
			}
		}
	}
	for _, log := range logs {
		versions, ids := versionsOf(h, log), map[string]history.Event{}
		for i, v := range versions {
			checkIDs(&r, v.Log, ids)
			if v.ended != nil {
				checkFork(&r, v, versions[i+1])
			}
		}
	}
	return r
}

// A version is a log as a restore abandoned it, or as the run ended with it.
type version struct {
	history.Log
	ended  *history.Restore        // nil for the last
	events map[history.Seen]uint64 // the digest of each one's personal fields, by the rest of it
}

func newVersion(log history.Log, ended *history.Restore) version {
	v := version{log, ended, map[history.Seen]uint64{}}
	for _, e := range log.Events {
		v.events[impersonal(e.Seen())] = e.Seen().Personal
	}
	return v
}

// versionsOf returns them oldest first.
func versionsOf(h *history.History, last history.Log) (versions []version) {
	for _, restore := range h.Restores {
		if restore.Log == last.Name {
			versions = append(versions, newVersion(restore.Abandoned, restore))
		}
	}
	return append(versions, newVersion(last, nil))
}

func (v version) has(events ...history.Seen) bool {
	return !slices.ContainsFunc(events, func(e history.Seen) bool {
		held := impersonal(e)
		personal, found := v.events[held]
		held.Personal = personal
		return (!found || !same(held, e)) && (e.Offset <= v.Heads[e.Partition] || !v.Shared)
	})
}

func impersonal(e history.Seen) history.Seen {
	e.Personal = 0
	return e
}

// same also holds for an event as it was before and after it was redacted.
func same(a, b history.Seen) bool { return a == b || a == impersonal(b) || b == impersonal(a) }

// checkFork wants the logs before and after a restore to have just the backup's events in common.
func checkFork(r *Result, before, after version) {
	backup, at := before.ended.Backup, before.ended.Down.Seconds()
	for _, e := range backup.Events {
		if !before.has(e.Seen()) {
			r.Fail(nil, "the backup that was restored at %.2f s has an event at %s that the log did not have there", at, e.Place())
		} else if !after.has(e.Seen()) {
			r.Fail(nil, "after the restore at %.2f s, the log lacks the backup's event at %s", at, e.Place())
		}
	}
	for _, e := range before.Events {
		if e.Offset > backup.Heads[e.Partition] && after.has(e.Seen()) {
			r.Fail(nil, "the event at %s is not in the backup, and outlived the restore at %.2f s", e.Place(), at)
		}
	}
}

// checkIDs adds a log's events to those that are known by their ids.
func checkIDs(r *Result, log history.Log, known map[string]history.Event) {
	for _, e := range log.Events {
		if other, used := known[e.ID]; used && !same(other.Seen(), e.Seen()) {
			r.Fail(nil, "the id %s names two events: the %s at %s, and the %s at %s", e.ID, other.Type, other.Place(), e.Type, e.Place())
		}
		known[e.ID] = e
	}
}
