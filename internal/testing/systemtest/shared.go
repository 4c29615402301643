package systemtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chirper/chirper/internal/testing/testenv"
)

// Shared is one system on each store for all tests of a package, started when first used. A test that
// breaks something must fix it.
type Shared struct {
	Args []string

	folder  string
	mu      sync.Mutex
	systems map[string]*System
}

// Main runs the package's tests and stops the systems. Call it from TestMain.
func (s *Shared) Main(m *testing.M) {
	var err error
	if s.folder, err = os.MkdirTemp("", "chirper-test"); err != nil {
		panic(err)
	}
	s.systems = map[string]*System{}
	code := m.Run()
	for _, system := range s.systems {
		if stopped := system.Close(); stopped != nil {
			err = errors.Join(err, fmt.Errorf("%w\n%s", stopped, system.Log()))
		}
	}
	if err = errors.Join(err, os.RemoveAll(s.folder)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// Each runs a test on both systems.
func (s *Shared) Each(t *testing.T, test func(*testing.T, *System)) {
	for _, store := range []string{"sqlite", "cassandra"} {
		t.Run(store, func(t *testing.T) { test(t, s.On(t, store)) })
	}
}

// On returns the system on "sqlite" or "cassandra". If the test fails, it shows what was logged meanwhile.
func (s *Shared) On(t *testing.T, store string) *System {
	t.Helper()
	testenv.Slow(t)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.systems[store] == nil {
		flag := store
		if store == "cassandra" {
			flag = "cassandra://" + testenv.CassandraNode(t) + "/" + testenv.Unique("test_")
		}
		system, err := Launch(filepath.Join(s.folder, store), slices.Concat(s.Args, []string{"--store", flag})...)
		if err != nil {
			t.Fatal(err)
		}
		system.Store, s.systems[store] = flag, system
	}
	system := s.systems[store]
	before := len(system.Log())
	t.Cleanup(func() { review(t, "the system", system.Log()[before:]) })
	return system
}
