// Package faults_test kills real processes, with one instance of each service, on both stores.
package faults_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var (
	systems  = systemtest.Shared{Args: []string{"--no-seed", "--write-rate", "0"}}
	services = []string{"friend", "chirp", "like", "activity", "media", "presence", "search"}
)

func TestMain(m *testing.M) { systems.Main(m) }

type (
	System = systemtest.System
	JSON   = apitest.JSON
)

// A scene is two new users, of whom finch follows wren, and a chirp of wren's that wren likes. All of
// that has reached every read model.
type scene struct {
	*System
	anyone      apitest.Client
	wren, finch apitest.User
	chirp       apitest.Chirp
}

func newScene(t *testing.T, system *System) scene {
	s := scene{System: system, anyone: apitest.New(system.URL)}
	s.wren, s.finch = s.anyone.SignUp(t, testenv.Unique("wren_")), s.anyone.SignUp(t, testenv.Unique("finch_"))
	s.finch.Follow(t, s.wren.ID)
	s.chirp = s.wren.Post(t, "hello")
	s.wren.Like(t, s.chirp)
	s.finch.Feed(t)
	s.anyone.Retry(t, "GET", s.chirp.Path(), nil)
	s.anyone.Retry(t, "GET", "/api/search/chirps?q=hello", nil)
	return s
}

// kill sends SIGKILL, and returns what starts the parts again. The test's end does that too.
func kill(t *testing.T, system *System, parts ...string) (start func()) {
	for _, part := range parts {
		system.MustRun(t, "kill", part)
	}
	started := false
	start = func() {
		for i := 0; i < len(parts) && !started; i++ {
			system.MustRun(t, "start", parts[i])
		}
		started = true
	}
	t.Cleanup(start)
	return start
}

type consumer struct {
	Name, State, Error string
	Lag                int
}

func consumerOf(t *testing.T, system *System, name string) consumer {
	var all []consumer
	if err := json.Unmarshal([]byte(system.MustRun(t, "consumers", "--json")), &all); err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(all, func(c consumer) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("there is no %s among %+v", name, all)
	}
	return all[i]
}

func wantContains(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q is missing from %.2000s", want, text)
	}
}
