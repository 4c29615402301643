// Package api_test checks the public API through the gateway, with real processes on both stores.
package api_test

import (
	"reflect"
	"sync"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var systems = systemtest.Shared{Args: []string{"--no-seed", "--write-rate", "0"}}

func TestMain(m *testing.M) { systems.Main(m) }

type (
	JSON  = apitest.JSON
	Chirp = apitest.Chirp
)

// A scene is a system with two new users, of whom finch follows wren. They share one memory of offsets,
// so each reads the other's writes too.
type scene struct {
	*systemtest.System
	anyone      apitest.Client
	wren, finch apitest.User
}

func play(t *testing.T, test func(*testing.T, scene)) {
	systems.Each(t, func(t *testing.T, system *systemtest.System) { test(t, newScene(t, system)) })
}

func newScene(t *testing.T, system *systemtest.System) scene {
	s := scene{System: system, anyone: apitest.New(system.URL)}
	s.wren, s.finch = s.signUp(t, "wren"), s.signUp(t, "finch")
	s.finch.Follow(t, s.wren.ID)
	return s
}

func (s scene) signUp(t *testing.T, name string) apitest.User {
	return s.anyone.SignUp(t, testenv.Unique(name+"_"))
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v; want %+v", what, got, want)
	}
}

func atOnce(n int, do func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { do(i) })
	}
	all.Wait()
}
