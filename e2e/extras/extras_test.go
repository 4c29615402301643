// Package extras_test runs presence and search as real processes, two of each. Neither uses the store,
// so SQLite will do.
package extras_test

import (
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var systems = systemtest.Shared{Args: []string{"--no-seed", "--write-rate", "0", "--replicas", "2", "--presence-interval", "3s"}}

func TestMain(m *testing.M) { systems.Main(m) }

type scene struct {
	*systemtest.System
	anyone apitest.Client
}

func newScene(t *testing.T) scene {
	t.Parallel()
	system := systems.On(t, "sqlite")
	return scene{system, apitest.New(system.URL)}
}

func (s scene) signUp(t *testing.T, name string) apitest.User {
	return s.anyone.SignUp(t, testenv.Unique(name+"_"))
}

func (s scene) urlOf(t *testing.T, service string, instance int) string {
	return "http://" + s.Instance(t, service, instance).Addr
}

func TestServeRefusesTooShortAnInterval(t *testing.T) {
	testenv.Slow(t)
	_, err := systemtest.Output(systemtest.Command("serve", "presence", "--data", t.TempDir(), "--presence-interval", "0s",
		"--gateway", systems.On(t, "sqlite").URL))
	if err == nil || !strings.Contains(err.Error(), "--presence-interval must be") {
		t.Errorf("it ended with %v", err)
	}
}
