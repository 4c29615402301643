package search

import (
	"encoding/json"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A mark is a document among the people that has no terms, so no query finds it. Its key says that an account
// is hidden ("wren is hidden") or blocks another ("wren blocks finch"). What is hidden stays in the index, and
// is found again as soon as the mark is gone.

func markChange(e eventstore.Event) (change, error) {
	var about struct {
		UserID, OtherID string
		State           friendapi.State
	}
	mark := &document{id: idAt(e.Time, e.Partition), body: "{}"}
	switch e.Type {
	case friendapi.AccountStateChanged{}.EventType():
		err := json.Unmarshal(e.Data, &about)
		if about.State == friendapi.Active {
			mark = nil
		}
		return change{about.UserID + " is hidden", mark}, err
	case friendapi.UserUnblocked{}.EventType():
		mark = nil
		fallthrough
	case friendapi.UserBlocked{}.EventType():
		err := json.Unmarshal(e.Data, &about)
		return change{about.UserID + " blocks " + about.OtherID, mark}, err
	}
	return change{}, nil
}

// isShown is a condition in SQL. Like the next, it takes the SQL that gives a user's id.
func isShown(user string) string {
	return `NOT EXISTS (SELECT 1 FROM people mark WHERE mark.key = ` + user + ` || ' is hidden')`
}

func isNotBlocked(one, other string) string {
	return `NOT EXISTS (SELECT 1 FROM people mark WHERE mark.key IN (` + one + ` || ' blocks ' || ` + other + `, ` + other + ` || ' blocks ' || ` + one + `))`
}
