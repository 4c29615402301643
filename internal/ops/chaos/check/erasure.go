package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// leaversOf returns the accounts that were made to be deleted.
func leaversOf(h *history.History) map[string]bool {
	leavers := map[string]bool{}
	for _, op := range h.Ops {
		if op.Kind == history.SignIn && op.Target == op.User && !slices.Contains(h.Users, op.User) && !strings.HasPrefix(op.User, history.Lurker) {
			leavers[op.User] = true
		}
	}
	return leavers
}

func (w *world) state(user string) string { return cmp.Or(w.states[user].Data.State, "active") }

func eventsOf(logs []history.Log) (events []history.Event) {
	for _, log := range logs {
		events = append(events, log.Events...)
	}
	return events
}

// everErased includes the accounts whose erasure a restore has lost, since other services may have acted on it.
func everErased(h *history.History, logs []history.Log) map[string]bool {
	erased := map[string]bool{}
	for _, e := range append(eventsOf(logs), h.Lost()...) {
		if e.Type == "ErasureRequested" {
			erased[e.Data.UserID] = true
		}
	}
	return erased
}

// isByErasure reports whether an event takes back something that an erased account did, or that was done to it.
func isByErasure(e history.Event, erased map[string]bool) bool {
	did := effectOf(e)
	takesBack := undoes[did.kind] != "" || did.kind == history.Delete || did.kind == history.Edit && did.text == ""
	return takesBack && (erased[did.user] || erased[did.target])
}

// isRedacted goes by the run's habit of giving each of these events some text.
func isRedacted(e history.Event) bool {
	return slices.Contains([]string{"UserCreated", "ProfileChanged", "ChirpPosted"}, e.Type) && e.Data.Personal() == ""
}

// ToEraseAgain returns the accounts of whose erasure a restore has lost any part, and those whose grace period
// outlasts the run. All others must be erased with no help.
func ToEraseAgain(h *history.History, logs []history.Log) (users []string) {
	w, erased, lost := fold(logs), everErased(h, logs), h.Lost()
	for _, user := range slices.Sorted(maps.Keys(leaversOf(h))) {
		if w.states[user].Data.EraseAt.After(h.Horizon) || erased[user] && slices.ContainsFunc(lost, func(e history.Event) bool { return e.Names(user) }) {
			users = append(users, user)
		}
	}
	return users
}

// Erasure checks the saga that deletes an account, and the redaction of accounts and chirps.
func Erasure(h *history.History, logs []history.Log) Result {
	r := Result{Name: "erasure", Claim: "a deleted account comes back whole or is erased, never early, and just what was erased is on no stream", Unit: "accounts and chirps"}
	w, own := fold(logs), h.Own()
	events := slices.DeleteFunc(eventsOf(logs), func(e history.Event) bool { return !own[e.Data.UserID] })
	checkRedactions(&r, events)
	checkGracePeriods(&r, h, events)
	checkFates(&r, h, w)
	for _, user := range slices.Sorted(maps.Keys(leaversOf(h))) {
		r.Checked++
		switch state, left := w.state(user), w.traceOf(user, events); {
		case state != "active" && state != "erased":
			r.Fail(nil, "%s is still %s", user, state)
		case state == "erased" && left != "":
			r.Fail(nil, "%s is erased, and %s is left", user, left)
		}
	}
	return r
}

// checkRedactions wants an event to lack its text if, and only if, a later one of its entity erases it.
func checkRedactions(r *Result, events []history.Event) {
	erased := map[[2]string]bool{}
	for _, e := range slices.Backward(events) {
		switch entity := [2]string{e.Log, e.Key}; {
		case e.Type == "UserErased", e.Type == "ChirpErased":
			erased[entity] = true
		case erased[entity] && e.Data.Personal() != "":
			r.Fail(nil, "%s is erased, and the %s at %s still has %q", e.Key, e.Type, e.Place(), e.Data.Personal())
		case !erased[entity] && isRedacted(e):
			r.Fail(nil, "the %s of %s at %s has lost its text, and nothing erases it", e.Type, e.Key, e.Place())
		}
	}
}

// checkGracePeriods wants each account and chirp erased when its time has come, and not before.
func checkGracePeriods(r *Result, h *history.History, events []history.Event) {
	waiting := map[string]history.Event{} // by key
	for _, e := range events {
		switch since, waits := waiting[e.Key]; {
		case !e.Data.EraseAt.IsZero():
			waiting[e.Key] = e
		case e.Type == "ChirpErased", e.Type == "AccountStateChanged":
			delete(waiting, e.Key)
			if waits && e.Data.State != "active" && e.Time.Before(since.Data.EraseAt) && !slices.Contains(h.Forced, e.Key) {
				r.Fail(nil, "%s was erased %s early", e.Key, since.Data.EraseAt.Sub(e.Time))
			}
			if e.Type == "ChirpErased" {
				r.Checked++
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(waiting)) {
		if at := waiting[key].Data.EraseAt; at.Before(h.Horizon) {
			r.Fail(nil, "the grace period of %s ended at %.2f s, and it is not erased", key, at.Sub(h.Began).Seconds())
		}
	}
}

// checkFates holds each account to the last that its user was told, unless friend's log has lost some of its events.
func checkFates(r *Result, h *history.History, w *world) {
	told := map[string]*history.Op{}
	for _, op := range h.Ops {
		if op.Kind == history.Reactivate || op.Kind == history.DeleteAccount && op.Result().Outcome == history.Done {
			told[op.User] = op
		}
	}
	for _, e := range h.Lost() {
		if e.Log == "friend" {
			delete(told, e.Key)
		}
	}
	for user, op := range told {
		want := "erased"
		if op.Kind == history.Reactivate && op.Result().Outcome == history.Done {
			want = "active"
		}
		if w.state(user) != want {
			r.Fail(op, "it got %d, and the account ends as %s", op.Tries[len(op.Tries)-1].Status, w.state(user))
		}
	}
}

// traceOf describes one thing that the logs still hold of a user, if there is any.
func (w *world) traceOf(user string, events []history.Event) string {
	for _, e := range events {
		switch d := e.Data; {
		case d.UserID == user && d.Personal() != "":
			return "the text at " + e.Place()
		case d.UserID == user && has(w.chirps, e.Key):
			return "the chirp " + e.Key
		case w.likers[e.Key][user], w.reposters[e.Key][user]:
			return "a like or a repost of " + e.Key
		case len(w.friends[user]) > 0, w.friends[d.UserID][user]:
			return "a follow"
		}
	}
	return ""
}
