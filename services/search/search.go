package search

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A document is something that can be found.
type document struct {
	id    int64
	body  string // what a search returns, as JSON
	terms string // what finds it
	tags  string // as written, with spaces between
}

// A change is what an event means to an index: the key has this document now, or none. An event that
// means nothing has no key.
type change struct {
	key string
	*document
}

type person struct {
	UserID string `json:"userId"`
	Name   string `json:"name"`
}

func chirpChange(e eventstore.Event) (change, error) {
	deleted := e.Type == (chirpapi.ChirpDeleted{}).EventType()
	if !deleted && e.Type != (chirpapi.ChirpPosted{}).EventType() {
		return change{}, nil
	}
	var posted chirpapi.ChirpPosted
	err := json.Unmarshal(e.Data, &posted)
	key := chirpapi.Key(posted.UserID, posted.UUID)
	if err != nil || deleted {
		return change{key: key}, err
	}
	links := text.FindLinks(posted.Message)
	var tags []string
	for _, tag := range links.Hashtags {
		tags = append(tags, strings.TrimLeft(posted.Message[tag.Start:tag.End], "#＃"))
	}
	terms := indexed(append(words(posted.Message), signed(links)...))
	return change{key, &document{idAt(posted.Timestamp, e.Partition), string(e.Data), terms, strings.Join(tags, " ")}}, nil
}

func personChange(e eventstore.Event) (change, error) {
	if e.Type != (friendapi.UserCreated{}).EventType() && e.Type != (friendapi.ProfileChanged{}).EventType() {
		return markChange(e)
	}
	var p person
	if err := json.Unmarshal(e.Data, &p); err != nil {
		return change{}, err
	}
	body, err := json.Marshal(p)
	terms := indexed(append(words(p.UserID+" "+p.Name), word{"@" + p.UserID}))
	return change{p.UserID, &document{id: idAt(e.Time, e.Partition), body: string(body), terms: terms}}, err
}

// idStep leads from an id that is taken to the next one to try.
const idStep = eventstore.MaxPartitions

// idAt makes ids grow with time, because FTS5 gives its matches in the order of their ids with no
// sorting. Only events of one partition can want the same id, and those come in one order. So every
// instance gives a chirp the same id, and a cursor from one is good at the next.
func idAt(t time.Time, partition int) int64 { return max(0, t.UnixMicro())*idStep + int64(partition) }
