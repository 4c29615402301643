package replicas_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// The two authors' partitions have different owners. One owner freezes with timers about to fall due. When
// it wakes, the other is killed among its own.
func TestScheduledChirpsArePostedOnceThroughAFreezeAndAKill(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		var authors []apitest.User
		for partition := range 2 {
			authors = append(authors, apitest.New(system.URL).SignUp(t, testenv.UniqueIn("wren_", partition)))
		}
		due := map[string]time.Time{}
		schedule := func() {
			for i := range 20 {
				author, id, at := authors[i%2], uuid.NewString(), time.Now().Add(time.Duration(i)*100*time.Millisecond)
				author.Retry(t, "PUT", "/api/scheduled/"+author.ID+"/"+id, apitest.JSON{"message": "on time", "at": at}).Want(t, http.StatusOK)
				due[id] = at
			}
		}
		awaitPosted := func() {
			for _, author := range authors {
				testenv.Eventually(t, "none waits", func() bool { return len(apitest.Get[[]any](t, author.Client, "/api/scheduled/"+author.ID)) == 0 })
			}
		}

		schedule()
		freezeBetweenWrites(t, system, "chirp")
		awaitPosted()
		system.MustRun(t, "thaw", "chirp/1")
		schedule()
		system.MustRun(t, "kill", "chirp/2")
		t.Cleanup(func() { system.MustRun(t, "start", "chirp") })
		awaitPosted()

		operator := apitest.New(system.URL).Bearer(system.Token(t, "operator"))
		for _, author := range authors {
			page := apitest.Get[struct{ Events []eventstore.Event }](t, operator, "/api/operator/logs/chirp/events?limit=100&about="+author.ID)
			for _, e := range page.Events {
				var posted chirpapi.ChirpPosted
				if e.Type != posted.EventType() || json.Unmarshal(e.Data, &posted) != nil {
					continue
				}
				if at, waited := due[posted.UUID]; !waited || posted.Timestamp.Before(at) {
					t.Errorf("%+v is a repeat, or came before %v", posted, at)
				}
				delete(due, posted.UUID)
			}
		}
		if len(due) > 0 {
			t.Errorf("never posted: %v", due)
		}
	})
}
