// Package lab_test steers a running system as an operator does, with two instances of each service.
package lab_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var systems = systemtest.Shared{Args: []string{"--no-seed", "--write-rate", "0", "--replicas", "2"}}

func TestMain(m *testing.M) { systems.Main(m) }

type System = systemtest.System

// A scene is two new users, of whom finch follows wren, and a chirp of wren's that finch likes.
type scene struct {
	*System
	operator    apitest.Client
	wren, finch apitest.User
	chirp       apitest.Chirp
}

func newScene(t *testing.T, system *System) scene {
	anyone := apitest.New(system.URL)
	s := scene{System: system, operator: apitest.New(system.URL).Bearer(system.Token(t, "operator"))}
	s.wren, s.finch = anyone.SignUp(t, testenv.Unique("wren_")), anyone.SignUp(t, testenv.Unique("finch_"))
	s.finch.Follow(t, s.wren.ID)
	s.chirp = s.wren.Post(t, "hello")
	s.finch.Like(t, s.chirp)
	s.finch.Feed(t)
	return s
}

// set changes a setting until the test ends.
func set(t *testing.T, system *System, key, value, usual string) {
	system.MustRun(t, "set", key, value)
	t.Cleanup(func() { system.MustRun(t, "set", key, usual) })
}

func runJSON[T any](t *testing.T, system *System, args ...string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(system.MustRun(t, append(args, "--json")...)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func wantRefusal(t *testing.T, system *System, want string, args ...string) {
	t.Helper()
	_, err := system.Run(args...)
	if failure, failed := errors.AsType[*systemtest.Failure](err); !failed || !strings.Contains(failure.Stderr, want) || strings.Count(failure.Stderr, "\n") != 1 {
		t.Errorf("%q gave %v; want one line with %q", args, err, want)
	}
}

func TestEveryOperatorRouteNeedsTheOperatorsToken(t *testing.T) {
	system := systems.On(t, "sqlite")
	anyone := apitest.New(system.URL)
	operator, reader := anyone.Bearer(system.Token(t, "operator")), anyone.Bearer(system.Token(t, "streams"))
	tried := 0
	for _, route := range apitest.Get[struct{ Routes []string }](t, operator, "/api/operator/system").Routes {
		if method, path, _ := strings.Cut(route, " "); strings.HasPrefix(path, "/api/operator/") {
			tried++
			anyone.Do(method, path, nil).WantProblem(t, 401, "unauthorized")
			reader.Do(method, path, nil).WantProblem(t, 403, "forbidden")
			if method != "GET" {
				operator.With("Origin", "http://localhost:1").Do(method, path, nil).WantProblem(t, 403, "cross_origin")
			}
		}
	}
	if tried < 13 {
		t.Errorf("the gateway lists only %d such routes", tried)
	}
	instance := apitest.New("http://" + system.Instance(t, "like", 1).Addr)
	for _, path := range []string{"/internal/consumers", "/internal/events", "/internal/state?key=a", "/internal/traces/1"} {
		instance.Do("GET", path, nil).WantProblem(t, 401, "unauthorized")
	}
	instance.Do("POST", "/internal/consumers/pause/likers", nil).WantProblem(t, 401, "unauthorized")
}
