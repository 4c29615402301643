// Package history is the record of a chaos run: its clients' requests and responses, and what was done
// to the system meanwhile. Times count from the start of the run, on one monotonic clock.
package history

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

// A History is complete once all clients have stopped.
type History struct {
	Began    time.Time
	Users    []string // the accounts that are signed in, and stay
	Ops      []*Op    // in the order in which they began
	Readers  []*Reader
	Faults   []Fault    // those that took effect
	Restores []*Restore // in order, one for each log

	Skew    time.Duration // the most that two of the system's clocks differ by
	Horizon time.Time     // the run waited for each timer that was due before this
	Forced  []string      // the accounts that the operator erased at the end
}

// A Fault is a scheduled fault, with the times at which it really happened.
type Fault struct {
	schedule.Fault
	Start    time.Duration `json:"start"`
	End      time.Duration `json:"end"`    // when the repair began
	Repaired time.Duration `json:"mended"` // for a process, when it was up again
}

// A Reader is an outside consumer of one log.
type Reader struct {
	Name     string    `json:"name"`
	Log      string    `json:"log"`
	Sessions []Session `json:"sessions"`

	// Until has the log's heads when the reader was stopped. Timers may add to it later.
	Until map[int]int64 `json:"until,omitempty"`
}

// A Session is one connection of a reader.
type Session struct {
	Start   time.Duration `json:"start"`
	End     time.Duration `json:"end"`
	After   map[int]int64 `json:"after"`
	Seen    []Seen        `json:"seen"`
	Refusal string        `json:"refusal,omitempty"` // if the server would not resume from there
	Forked  bool          `json:"forked,omitempty"`  // if its reason was that the log has lost those events
}

// Seen is an event that a reader got.
type Seen struct {
	Partition int    `json:"partition"`
	Offset    int64  `json:"offset"`
	Digest    uint64 `json:"digest"`             // of all that erasure leaves as it is
	Personal  uint64 `json:"personal,omitempty"` // of the rest; zero if that is empty
}

// An Event is a frame of a stream. The checks decode events by themselves, and share no code with
// the services.
type Event struct {
	Log       string    `json:"log"`
	Partition int       `json:"partition"`
	Offset    int64     `json:"offset"`
	ID        string    `json:"id"`
	Type      string    `json:"type"`
	Key       string    `json:"key"`
	Time      time.Time `json:"time"`
	Data      Data      `json:"data"`
}

// Data has the fields of every type of event.
type Data struct {
	UserID    string    `json:"userId,omitempty"`
	Name      string    `json:"name,omitempty"`
	Bio       string    `json:"bio,omitempty"`
	FriendID  string    `json:"friendId,omitempty"`
	Message   string    `json:"message,omitempty"`
	Timestamp time.Time `json:"timestamp,omitzero"`
	LikerID   string    `json:"likerId,omitempty"`
	Likes     int       `json:"likes,omitempty"`
	ID        int64     `json:"id,omitempty"`
	Kind      string    `json:"kind,omitempty"`
	ActorID   string    `json:"actorId,omitempty"`
	Chirp     string    `json:"chirp,omitempty"`
	UpTo      int64     `json:"upTo,omitempty"`

	ReplyTo    Ref       `json:"replyTo,omitzero"`
	ReposterID string    `json:"reposterId,omitempty"`
	OtherID    string    `json:"otherId,omitempty"`
	At         time.Time `json:"at,omitzero"`
	State      string    `json:"state,omitempty"`
	EraseAt    time.Time `json:"eraseAt,omitzero"`
	Media      []Picture `json:"media,omitempty"`
	PictureID  string    `json:"pictureId,omitempty"`
	Replaced   string    `json:"replaced,omitempty"` // the avatar before
}

// A Ref names a chirp.
type Ref struct {
	UserID string `json:"userId"`
	UUID   string `json:"uuid"`
}

// Key is empty if there is no chirp.
func (r Ref) Key() string {
	if r.UUID == "" {
		return ""
	}
	return r.UserID + "/" + r.UUID
}

// A Picture is one that a chirp shows.
type Picture struct {
	URL string `json:"url"`
	Alt string `json:"alt"`
}

// Personal returns what erasure takes out of an event, as one text.
func (d Data) Personal() string {
	texts := []string{d.Name, d.Bio, d.Message}
	for _, picture := range d.Media {
		texts = append(texts, picture.URL, picture.Alt)
	}
	return strings.Join(texts, "")
}

// Names reports whether a user has any part in an event.
func (e Event) Names(user string) bool {
	d := e.Data
	return slices.Contains([]string{d.UserID, d.FriendID, d.LikerID, d.ReposterID, d.OtherID}, user)
}

// Place is where an event is, in the form of the header Chirper-Offset.
func (e Event) Place() string { return fmt.Sprintf("%s:%d:%d", e.Log, e.Partition, e.Offset) }

// Seen returns what a reader keeps of the event.
func (e Event) Seen() Seen {
	seen := Seen{Partition: e.Partition, Offset: e.Offset}
	if text := e.Data.Personal(); text != "" {
		seen.Personal = Digest([]byte(text))
	}
	e.Data.Name, e.Data.Bio, e.Data.Message, e.Data.Media = "", "", "", nil
	content, _ := json.Marshal(e) // It has only strings, numbers and times that came from JSON.
	seen.Digest = Digest(content)
	return seen
}

// Digest stands in for content that is only ever compared.
func Digest(content []byte) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(content)
	return hash.Sum64()
}

// A Log is all that was added to a log during the run.
type Log struct {
	Name   string
	After  map[int]int64 // its heads before the run
	Heads  map[int]int64 // and after it
	Events []Event       // in order within each partition
	Shared bool          // others may have written to it since

	// Commands has USER:KEY for each write that the log has a record of. Only an export shows those.
	Commands map[string]bool
}

// Own reports whether a user id is one that this run has tried to sign up.
func (h *History) Own() map[string]bool {
	own := map[string]bool{}
	for _, op := range h.Ops {
		if op.Kind == SignUp {
			own[op.User] = true
		}
	}
	return own
}

// Writes returns the operations that ask for a change.
func (h *History) Writes() []*Op { return writes(h.Ops) }

func writes(ops []*Op) []*Op {
	return slices.DeleteFunc(slices.Clone(ops), func(op *Op) bool { return op.Key == "" })
}
