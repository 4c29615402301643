// Package history_test restores, loses and doubles the stores of a running system.
package history_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var systems = systemtest.Shared{Args: []string{"--no-seed", "--write-rate", "0", "--replicas", "2"}}

func TestMain(m *testing.M) { systems.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func signUp(t *testing.T, s *systemtest.System) apitest.User {
	return apitest.New(s.URL).SignUp(t, testenv.Unique("bird_"))
}

// anonymous reads with no Chirper-After, whose offsets a restore may have lost.
func anonymous(u apitest.User) apitest.User {
	u.Client = apitest.New(u.URL).Bearer(u.Token)
	return u
}

// wantIn checks that a text has all the phrases.
func wantIn(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

// wantFailure checks that a command fails, and says all the phrases.
func wantFailure(t *testing.T, s *systemtest.System, args []string, phrases ...string) {
	t.Helper()
	_, err := s.Run(args...)
	if failure, failed := errors.AsType[*systemtest.Failure](err); failed {
		wantIn(t, failure.Stderr, phrases...)
	} else {
		t.Errorf("%v ended with %v; want a failure", args, err)
	}
}

func export(t *testing.T, s *systemtest.System) (file string) {
	file = filepath.Join(t.TempDir(), "backup.jsonl")
	check(t, os.WriteFile(file, []byte(s.MustRun(t, "export")), 0o600))
	return file
}

func events(t *testing.T, s *systemtest.System, log string, flags ...string) (all []eventstore.Event) {
	t.Helper()
	for line := range strings.Lines(s.MustRun(t, append([]string{"tail", log, "--no-follow"}, flags...)...)) {
		var e eventstore.Event
		check(t, json.Unmarshal([]byte(line), &e))
		all = append(all, e)
	}
	return all
}

func consumers(t *testing.T, s *systemtest.System) map[string]eventstore.Status {
	var list []eventstore.Status
	check(t, json.Unmarshal([]byte(s.MustRun(t, "consumers", "--json")), &list))
	byName := map[string]eventstore.Status{}
	for _, status := range list {
		byName[status.Name] = status
	}
	return byName
}
