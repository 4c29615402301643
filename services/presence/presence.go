package presence

import (
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// maxRemembered is how many people who have left keep their "last seen".
const maxRemembered = 100_000

// A heartbeat is a sign that someone was there at some time.
type heartbeat struct {
	UserID string    `json:"userId"`
	At     time.Time `json:"at"`
}

// A status is what clients are told of a person.
type status struct {
	UserID   string     `json:"userId"`
	Online   bool       `json:"online"`
	LastSeen *time.Time `json:"lastSeen"` // nil if unknown
}

// A roster decides who is online. It is pure: it has no clock, lock or connection.
type roster struct {
	interval time.Duration
	slack    time.Duration // for a heartbeat to travel

	online map[string]lease
	left   *simplelru.LRU[string, time.Time]
	peers  map[string]time.Time // when each of the other instances last reported
	swept  time.Time

	expecting time.Time // until when people may be on their way back from a lost instance
}

// A lease keeps someone online until some time. Each heartbeat renews it.
type lease struct {
	lastHeartbeat, until time.Time
	extended             bool
}

func newRoster(interval time.Duration, now time.Time) *roster {
	left, _ := simplelru.NewLRU[string, time.Time](maxRemembered, nil) // The size is positive.
	return &roster{
		interval: interval, slack: max(interval/5, 500*time.Millisecond),
		online: map[string]lease{}, left: left, peers: map[string]time.Time{}, swept: now,
	}
}

// grace is how long a heartbeat keeps someone online.
func (r *roster) grace() time.Duration { return r.interval + r.slack }

func (r *roster) status(user string) status {
	seen, _ := r.left.Peek(user)
	lease, online := r.online[user]
	if online {
		seen = lease.lastHeartbeat
	}
	if seen.IsZero() {
		return status{UserID: user}
	}
	return status{user, online, new(seen.UTC().Truncate(time.Millisecond))}
}

// receive notes a heartbeat, and reports whether it brings someone online.
func (r *roster) receive(heartbeat heartbeat, now time.Time) (arrived bool) {
	if heartbeat.At.After(now) {
		heartbeat.At = now // Another machine's clock is ahead.
	}
	until := heartbeat.At.Add(r.grace())
	seen, _ := r.left.Peek(heartbeat.UserID)
	switch old, online := r.online[heartbeat.UserID]; {
	case !heartbeat.At.After(old.lastHeartbeat) || !heartbeat.At.After(seen):
	case online && old.until.After(until):
		old.lastHeartbeat = heartbeat.At
		r.online[heartbeat.UserID] = old
	case online || until.After(now):
		r.online[heartbeat.UserID] = lease{lastHeartbeat: heartbeat.At, until: until}
		r.left.Remove(heartbeat.UserID)
		return !online
	default:
		r.left.Add(heartbeat.UserID, heartbeat.At)
	}
	return false
}

// sweep returns those who have gone offline. Silence counts only up to the time that every instance
// has reported on, since one that is frozen may hold a connection.
func (r *roster) sweep(now time.Time) (gone []string) {
	if now.Sub(r.swept) > r.slack {
		r.extendLeases(now) // This instance was frozen itself.
	}
	r.swept = now
	known := now
	for _, reported := range r.peers {
		if reported.Before(known) {
			known = reported
		}
	}
	for user, lease := range r.online {
		if !known.Before(lease.until) {
			delete(r.online, user)
			r.left.Add(user, lease.lastHeartbeat)
			gone = append(gone, user)
		}
	}
	return gone
}

// lose is for an instance that has stopped reporting. Its connections closed with no last heartbeat.
func (r *roster) lose(peer string, now time.Time) {
	if _, known := r.peers[peer]; known {
		delete(r.peers, peer)
		r.extendLeases(now)
	}
}

// extendLeases gives everyone time to connect again. It does so once for each heartbeat, so that an instance
// that keeps crashing keeps nobody online.
func (r *roster) extendLeases(now time.Time) {
	r.expecting = now.Add(r.grace())
	for user, old := range r.online {
		if !old.extended {
			r.online[user] = lease{old.lastHeartbeat, r.expecting, true}
		}
	}
}

// heartbeats returns everyone's latest, from which another roster learns all that this one knows.
func (r *roster) heartbeats() []heartbeat {
	all := make([]heartbeat, 0, len(r.online)+r.left.Len())
	for user, lease := range r.online {
		all = append(all, heartbeat{user, lease.lastHeartbeat})
	}
	for _, user := range r.left.Keys() { // oldest first
		seen, _ := r.left.Peek(user)
		all = append(all, heartbeat{user, seen})
	}
	return all
}
