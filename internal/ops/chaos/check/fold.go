package check

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

var mention = regexp.MustCompile(`@(\w+)`)

// A world is what the logs add up to.
type world struct {
	profiles map[string]history.Data    // by user
	friends  map[string]map[string]bool // by user
	chirps   map[string]history.Data    // by key, unless deleted
	likers   map[string]map[string]bool // by chirp
	inboxes  map[string][]history.Data  // by user, oldest first
	read     map[string]int64           // by user
	due      map[notification]string    // with the place of the first event that calls for each
}

// A notification is what a notification says.
type notification struct{ user, kind, actor, chirp string }

func (n notification) String() string {
	return fmt.Sprintf("the notification to %s of the %s by %s %s", n.user, n.kind, n.actor, n.chirp)
}

func fold(logs []history.Log) *world {
	w := &world{
		profiles: map[string]history.Data{}, friends: map[string]map[string]bool{}, chirps: map[string]history.Data{},
		likers: map[string]map[string]bool{}, inboxes: map[string][]history.Data{}, read: map[string]int64{}, due: map[notification]string{},
	}
	for _, log := range logs {
		for _, e := range log.Events {
			w.apply(e)
		}
	}
	return w
}

func (w *world) apply(e history.Event) {
	expect := func(n notification) {
		if n.user != n.actor {
			w.due[n] = cmp.Or(w.due[n], e.Place())
		}
	}
	switch d := e.Data; e.Type {
	case "UserCreated", "ProfileChanged":
		w.profiles[d.UserID] = d
	case "FriendAdded":
		add(w.friends, d.UserID, d.FriendID)
		expect(notification{d.FriendID, "follow", d.UserID, ""})
	case "FriendRemoved":
		delete(w.friends[d.UserID], d.FriendID)
	case "ChirpPosted":
		w.chirps[e.Key] = d
		for _, match := range mention.FindAllStringSubmatch(d.Message, -1) {
			expect(notification{match[1], "mention", d.UserID, e.Key})
		}
	case "ChirpDeleted":
		delete(w.chirps, e.Key)
	case "ChirpLiked":
		add(w.likers, e.Key, d.LikerID)
		expect(notification{d.UserID, "like", d.LikerID, e.Key})
	case "ChirpUnliked":
		delete(w.likers[e.Key], d.LikerID)
	case "Notified":
		w.inboxes[d.UserID] = append(w.inboxes[d.UserID], d)
	case "NotificationsRead":
		w.read[d.UserID] = d.UpTo
	}
}

func add(sets map[string]map[string]bool, key, member string) {
	if sets[key] == nil {
		sets[key] = map[string]bool{}
	}
	sets[key][member] = true
}

func (w *world) followers(user string) (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(w.friends)) {
		if w.friends[id][user] {
			ids = append(ids, id)
		}
	}
	return ids
}

// newest returns the keys of the chirps that pass a test, newest first.
func (w *world) newest(test func(history.Data) bool) []string {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(w.chirps)), func(key string) bool { return !test(w.chirps[key]) })
	slices.SortFunc(keys, func(a, b string) int {
		return cmp.Or(w.chirps[b].Timestamp.Compare(w.chirps[a].Timestamp), cmp.Compare(b, a))
	})
	return keys
}

// Notifications compares the activity log with what the other logs call for. A notification may outlive
// an event that a restore has lost, but even then it comes only once.
func Notifications(h *history.History, logs []history.Log) Result {
	r := Result{Name: "notifications", Claim: "every follow, like and mention has exactly one notification", Unit: "notifications"}
	w, sent, byPlace := fold(logs), map[notification]int{}, map[string]*history.Op{}
	for _, op := range slices.Backward(h.Writes()) {
		byPlace[op.Result().Offset] = op
	}
	onceDue := maps.Clone(w.due)
	for _, restore := range h.Restores {
		maps.Copy(onceDue, fold([]history.Log{restore.Abandoned}).due)
	}
	for _, user := range h.Users {
		for i, d := range w.inboxes[user] {
			n := notification{user, d.Kind, d.ActorID, d.Chirp}
			if sent[n]++; onceDue[n] == "" {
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
			if r.Checked++; sent[n] != 1 {
				r.Fail(byPlace[place], "the log has %s %d times", n, sent[n])
			}
		}
	}
	return r
}
