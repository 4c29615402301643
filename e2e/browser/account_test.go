package browser

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// newAccount signs up a bird through the API, under an id that no other test uses.
func newAccount(t *testing.T, bird string) apitest.User {
	t.Helper()
	return apitest.New(system.URL).SignUp(t, testenv.Unique(bird))
}

func setProfile(t *testing.T, u apitest.User, name, bio string) {
	t.Helper()
	u.Retry(t, http.MethodPatch, "/api/users/"+u.ID, apitest.JSON{"name": name, "bio": bio}).Want(t, http.StatusOK)
}

// awaitLikes waits until the server, not just a page, has this count.
func awaitLikes(t *testing.T, chirp apitest.Chirp, want int) {
	t.Helper()
	testenv.Eventually(t, "the count of likes", func() bool {
		return apitest.Get[apitest.Chirp](t, apitest.New(system.URL), chirp.Path()).Likes == want
	})
}

// wantEvents checks the types of all the events in a log that the user caused. They must all be in
// one partition, or have one type, for their order to be defined.
func wantEvents(t *testing.T, u apitest.User, log string, want ...string) {
	t.Helper()
	var got []string
	for line := range strings.Lines(system.MustRun(t, "tail", log, "--no-follow")) {
		var event struct {
			Type string
			Data struct{ UserID, LikerID string }
		}
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		if cmp.Or(event.Data.LikerID, event.Data.UserID) == u.ID {
			got = append(got, event.Type)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s's events in the %s log are %v, want %v", u.ID, log, got, want)
	}
}
