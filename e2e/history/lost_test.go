package history_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// losses are the ways to lose the friend service's store. Each comes with what the service then says.
func losses(t *testing.T, s *systemtest.System) (place string, all map[string]func()) {
	if s.Store != "sqlite" {
		k := keyspaceOf(t, s, "friend")
		return "keyspace " + k.name, map[string]func(){
			"has no log": func() { k.truncate(t) },
			"is damaged": func() { // as from a snapshot whose index is newer than its commits
				check(t, k.Query(`INSERT INTO `+k.name+`.offsets (generation, key, sort, value) VALUES (0, 'index:friend', '0', '{"slot":999,"offset":999}')`).Exec())
			},
		}
	}
	path := filepath.Join(s.Data, "friend.db")
	write := func(content []byte) { removeFiles(t, path); check(t, os.WriteFile(path, content, 0o600)) }
	return path, map[string]func(){
		"is missing": func() { removeFiles(t, path) },
		"has no log": func() { write(nil) },
		"is damaged": func() { write(bytes.Repeat([]byte("no database "), 1000)) },
	}
}

func TestAServiceThatHasLostItsStoreRefusesToStart(t *testing.T) {
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		ann := signUp(t, s)
		backup := export(t, s)
		s.MustRun(t, "stop", "friend")
		place, all := losses(t, s)
		for cause, lose := range all {
			lose()
			wantFailure(t, s, []string{"serve", "friend", "--gateway", s.URL, "--store", s.Store}, place+" "+cause, "chirper restore", "chirper replace friend --empty")
			s.MustRun(t, "restore", backup, "friend", "--store", s.Store)
		}
		s.MustRun(t, "start", "friend")
		apitest.New(s.URL).SignIn(t, ann.ID, apitest.Password)
	})
}

func TestAStoreCanBeReplacedOnPurpose(t *testing.T) {
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		ann, bob := signUp(t, s), apitest.User{ID: testenv.Unique("bird_")}
		ann.Like(t, ann.Post(t, "liked"))
		s.MustRun(t, "verify")
		s.MustRun(t, "stop", "like")
		putBack := copyStore(t, s, "like")
		wantLikes := func(want int) {
			t.Helper()
			s.MustRun(t, "start", "like")
			s.MustRun(t, "verify")
			testenv.Eventually(t, "the count follows", func() bool { return anonymous(ann).Feed(t)[0].Likes == want })
		}
		s.MustRun(t, "replace", " Like ", "--empty", "--partitions", "6", "--store", s.Store)
		wantLikes(0)
		for eventstore.PartitionOf(bob.ID, 6) < 4 { // The consumers have had no such partition so far.
			bob.ID = testenv.Unique("bird_")
		}
		bob = apitest.New(s.URL).SignUp(t, bob.ID)
		bob.Like(t, bob.Post(t, "in a new partition"))
		s.MustRun(t, "verify")

		s.MustRun(t, "stop", "like")
		putBack()
		wantFailure(t, s, []string{"serve", "like", "--gateway", s.URL, "--store", s.Store}, "has another log", "chirper replace like")
		s.MustRun(t, "replace", "like", "--store", s.Store)
		wantLikes(1)
	})
}

func TestASecondStoreGetsNoRequests(t *testing.T) {
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		ann := signUp(t, s)
		for _, c := range []struct{ cause, backup string }{{"another log", ""}, {"a copy of the store", export(t, s)}} {
			data, store := t.TempDir(), "sqlite"
			if s.Store != "sqlite" {
				store = testenv.CassandraURL(t)
			}
			if c.backup != "" {
				s.MustRun(t, "restore", c.backup, "friend", "--data", data, "--store", store)
			}
			logged := len(s.Log())
			second := systemtest.Spawn(t, s.Command("serve", "friend", "--instance", "3", "--gateway", s.URL,
				"--data", data, "--store", store, "--secret-file", filepath.Join(s.Data, "secret")))
			ready, err := second.AwaitLog(`ready\s+url=(\S+)`)
			check(t, err)
			_, err = second.AwaitLog(c.cause + ".*--data and --store")
			check(t, err)
			wantIn(t, string(apitest.New(ready[1]).Do("GET", "/readyz", nil).Want(t, http.StatusServiceUnavailable).Body), c.cause)
			testenv.Eventually(t, "the gateway says why", func() bool { return strings.Contains(s.Log()[logged:], c.cause) })

			// It doesn't get its turn when the right instances are away, either.
			s.MustRun(t, "kill", "friend")
			apitest.New(s.URL).Do("GET", "/api/users/"+ann.ID, nil).WantProblem(t, http.StatusServiceUnavailable, "unavailable")
			s.MustRun(t, "start", "friend")
			again := apitest.JSON{"userId": ann.ID, "name": "Another", "password": apitest.Password}
			apitest.New(s.URL).Retry(t, "POST", "/api/users", again).WantProblem(t, http.StatusConflict, "user_exists")
			check(t, second.Stop())
		}
	})
}
