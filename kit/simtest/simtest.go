// Package simtest runs a service beside all of Chirper in a simulation, which breaks it thousands of times in a few
// seconds. The service gets two instances and a store in memory, and the same faults as the built-in ones but for
// restores. docs/simulation.md has the faults and the limits, and tally_test.go is an example.
package simtest

import (
	"cmp"
	"context"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/sim"
	"github.com/chirper/chirper/kit"
)

// A Service is one to simulate, with what its users do and expect.
type Service struct {
	Name string
	Open kit.OpenFunc

	// Act does one thing as a user. It is called again and again while faults strike: for several users at once,
	// but for each of them one call at a time. An error fails the run.
	Act func(context.Context, *User) error

	// Check is called for each user when all is repaired and has caught up. An error fails the run. The service's
	// projections are compared with its log in any case.
	Check func(context.Context, *User) error

	// Day is how long the faults go on, in simulated time, before and after each night. Zero leaves it to the seed.
	Day time.Duration
}

// Run simulates the system once for each seed, in a subtest. The variable CHIRPER_SEED names other seeds, as 7 or as
// 100-199. A run changes GOMAXPROCS and the default logger while it lasts, so no test may run in parallel with it.
func Run(t *testing.T, service Service, seeds ...uint64) {
	t.Helper()
	if service.Open == nil || service.Act == nil || service.Check == nil || len(seeds) == 0 {
		t.Fatal("simtest.Run needs the service's Open, Act and Check, and at least one seed")
	}
	sim.Test(t, service.configOf, seeds...)
}

func (s Service) configOf(seed uint64) sim.Config {
	config := sim.ConfigOf(seed)
	config.Day = cmp.Or(s.Day, config.Day)
	config.Guests = []sim.Guest{{Name: s.Name, Open: s.Open, Guest: &guest{service: s, seed: seed}}}
	return config
}
