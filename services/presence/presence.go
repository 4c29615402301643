package presence

import (
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// maxRemembered is how many people who have left keep their "last seen".
const maxRemembered = 100_000

// A beat is a sign that someone was there at some time.
type beat struct {
	UserID string    `json:"userId"`
	At     time.Time `json:"at"`
}

// A status is what clients are told of a person.
type status struct {
	UserID   string     `json:"userId"`
	Online   bool       `json:"online"`
	LastSeen *time.Time `json:"lastSeen"` // nil if unknown
}

// A board decides who is online. It is pure: it has no clock, lock or connection.
type board struct {
	interval time.Duration
	slack    time.Duration // for a beat to travel

	online map[string]stay
	left   *simplelru.LRU[string, time.Time]
	peers  map[string]time.Time // when each of the other instances last reported
	swept  time.Time

	expecting time.Time // until when people may be on their way back from a lost instance
}

// A stay lasts until some time, unless another beat comes.
type stay struct {
	lastBeat, until time.Time
	excused         bool
}

func newBoard(interval time.Duration, now time.Time) *board {
	left, _ := simplelru.NewLRU[string, time.Time](maxRemembered, nil) // The size is positive.
	return &board{
		interval: interval, slack: max(interval/5, 500*time.Millisecond),
		online: map[string]stay{}, left: left, peers: map[string]time.Time{}, swept: now,
	}
}

// grace is how long a beat keeps someone online.
func (b *board) grace() time.Duration { return b.interval + b.slack }

func (b *board) status(user string) status {
	seen, _ := b.left.Peek(user)
	stay, online := b.online[user]
	if online {
		seen = stay.lastBeat
	}
	if seen.IsZero() {
		return status{UserID: user}
	}
	return status{user, online, new(seen.UTC().Truncate(time.Millisecond))}
}

// hear notes a beat, and reports whether it brings someone online.
func (b *board) hear(beat beat, now time.Time) (arrived bool) {
	if beat.At.After(now) {
		beat.At = now // Another machine's clock is ahead.
	}
	until := beat.At.Add(b.grace())
	seen, _ := b.left.Peek(beat.UserID)
	switch old, online := b.online[beat.UserID]; {
	case !beat.At.After(old.lastBeat) || !beat.At.After(seen):
	case online && old.until.After(until):
		old.lastBeat = beat.At
		b.online[beat.UserID] = old
	case online || until.After(now):
		b.online[beat.UserID] = stay{lastBeat: beat.At, until: until}
		b.left.Remove(beat.UserID)
		return !online
	default:
		b.left.Add(beat.UserID, beat.At)
	}
	return false
}

// sweep returns those who have gone offline. Silence counts only up to the time that every instance
// has reported on, since one that is frozen may hold a connection.
func (b *board) sweep(now time.Time) (gone []string) {
	if now.Sub(b.swept) > b.slack {
		b.excuse(now) // This instance was frozen itself.
	}
	b.swept = now
	known := now
	for _, reported := range b.peers {
		if reported.Before(known) {
			known = reported
		}
	}
	for user, stay := range b.online {
		if !known.Before(stay.until) {
			delete(b.online, user)
			b.left.Add(user, stay.lastBeat)
			gone = append(gone, user)
		}
	}
	return gone
}

// lose is for an instance that has stopped reporting. Its connections closed with no last beat.
func (b *board) lose(peer string, now time.Time) {
	if _, known := b.peers[peer]; known {
		delete(b.peers, peer)
		b.excuse(now)
	}
}

// excuse gives everyone time to connect again. It does so once for each beat, so that an instance
// that keeps crashing keeps nobody online.
func (b *board) excuse(now time.Time) {
	b.expecting = now.Add(b.grace())
	for user, old := range b.online {
		if !old.excused {
			b.online[user] = stay{old.lastBeat, b.expecting, true}
		}
	}
}

// beats returns everyone's latest, from which another board learns all that this one knows.
func (b *board) beats() []beat {
	all := make([]beat, 0, len(b.online)+b.left.Len())
	for user, stay := range b.online {
		all = append(all, beat{user, stay.lastBeat})
	}
	for _, user := range b.left.Keys() { // oldest first
		seen, _ := b.left.Peek(user)
		all = append(all, beat{user, seen})
	}
	return all
}
