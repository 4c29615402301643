package check

import (
	"maps"
	"slices"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// Notifications compares the activity log with what the other logs call for. A notification may outlive
// an event that a restore has lost, but even then it comes only once. One may be missing only if a block
// may have stood in its way, or if it is of a mention that has been erased.
func Notifications(h *history.History, logs []history.Log) Result {
	r := Result{Name: "notifications", Claim: "every follow, like, mention, reply and repost has exactly one notification", Unit: "notifications"}
	w, sent, byPlace := fold(logs), map[notification]int{}, map[string]*history.Op{}
	for _, op := range slices.Backward(h.Writes()) {
		byPlace[op.Result().Offset] = op
	}
	onceDue, foes := maps.Clone(w.due), foesOf(h)
	for _, restore := range h.Restores {
		maps.Copy(onceDue, fold([]history.Log{restore.Abandoned}).due)
	}
	for _, op := range h.Writes() { // These still have the text that erasure took out of the log.
		for _, match := range mention.FindAllStringSubmatch(op.Text, -1) {
			if op.Chirp() != "" && match[1] != op.User && !isReplyTo(op.Target, match[1]) {
				onceDue[notification{match[1], "mention", op.User, op.Chirp()}] = op.Result().Offset
			}
		}
	}
	for _, user := range h.Users {
		for i, d := range w.inboxes[user] {
			n := notification{user, d.Kind, d.ActorID, d.Chirp}
			if sent[n]++; !has(onceDue, n) {
				r.Fail(nil, "nothing calls for %s", n)
			} else if w.due[n] == "" && sent[n] > 1 {
				r.Fail(nil, "the log has %s %d times", n, sent[n])
			} else if d.ID != int64(i+1) {
				r.Fail(byPlace[w.due[n]], "%s is their number %d, and has the id %d", n, i+1, d.ID)
			}
		}
	}
	for n, place := range w.due {
		if slices.Contains(h.Users, n.user) {
			if r.Checked++; sent[n] > 1 || sent[n] == 0 && !foes[pairOf(n.user, n.actor)] {
				r.Fail(byPlace[place], "the log has %s %d times", n, sent[n])
			}
		}
	}
	return r
}
