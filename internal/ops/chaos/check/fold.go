package check

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

var mention = regexp.MustCompile(`@(\w+)`)

// A world is what the logs add up to.
type world struct {
	profiles map[string]history.Data    // by user
	joined   map[string]time.Time       // by user
	friends  map[string]map[string]bool // by user
	chirps   map[string]history.Data    // by key, unless deleted
	likers   map[string]map[string]bool // by chirp
	inboxes  map[string][]history.Data  // by user, oldest first
	read     map[string]int64           // by user
	due      map[notification]string    // with the place of the first event that calls for each

	replies   map[string]map[string]bool // by chirp, unless deleted
	reposters map[string]map[string]bool // by chirp
	blocks    map[string]map[string]bool // by user
	mutes     map[string]map[string]bool // by user
	states    map[string]history.Event   // by user, the last that changed it
	avatars   map[string]bool            // by picture's id: whether it still is one
	histories map[string][]history.Event // of each chirp, by key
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
		replies: map[string]map[string]bool{}, reposters: map[string]map[string]bool{}, blocks: map[string]map[string]bool{},
		mutes: map[string]map[string]bool{}, states: map[string]history.Event{}, histories: map[string][]history.Event{},
		joined: map[string]time.Time{}, avatars: map[string]bool{},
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
	if e.Log == "chirp" {
		w.histories[e.Key] = append(w.histories[e.Key], e)
	}
	switch d := e.Data; e.Type {
	case "UserCreated":
		w.profiles[d.UserID], w.joined[d.UserID] = d, e.Time
	case "ProfileChanged":
		w.profiles[d.UserID] = d
	case "AvatarChanged":
		w.avatars[d.Replaced], w.avatars[d.PictureID] = false, true
	case "FriendAdded":
		add(w.friends, d.UserID, d.FriendID)
		expect(notification{d.FriendID, "follow", d.UserID, ""})
	case "FriendRemoved":
		delete(w.friends[d.UserID], d.FriendID)
	case "ChirpPosted":
		w.chirps[e.Key] = d
		for _, match := range mention.FindAllStringSubmatch(d.Message, -1) {
			if match[1] != d.ReplyTo.UserID {
				expect(notification{match[1], "mention", d.UserID, e.Key})
			}
		}
		if parent := d.ReplyTo.Key(); parent != "" {
			add(w.replies, parent, e.Key)
			expect(notification{d.ReplyTo.UserID, "reply", d.UserID, e.Key})
		}
	case "ChirpDeleted":
		delete(w.replies[w.chirps[e.Key].ReplyTo.Key()], e.Key)
		delete(w.chirps, e.Key)
	case "ChirpReposted":
		add(w.reposters, e.Key, d.ReposterID)
		expect(notification{d.UserID, "repost", d.ReposterID, e.Key})
	case "ChirpUnreposted":
		delete(w.reposters[e.Key], d.ReposterID)
	case "UserBlocked":
		add(w.blocks, d.UserID, d.OtherID)
	case "UserUnblocked":
		delete(w.blocks[d.UserID], d.OtherID)
	case "UserMuted":
		add(w.mutes, d.UserID, d.OtherID)
	case "UserUnmuted":
		delete(w.mutes[d.UserID], d.OtherID)
	case "AccountStateChanged":
		w.states[d.UserID] = e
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

func has[K comparable, V any](m map[K]V, key K) bool {
	_, found := m[key]
	return found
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
