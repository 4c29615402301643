// Package sim runs the real services and gateways in one process, under simulated time, and breaks them by a
// seed. The users, the schedule and the checks are those of package chaos. This package is the world around
// them: machines, processes, a network and databases. docs/simulation.md says what that leaves out.
//
// Read run.go first.
package sim

import (
	"math/rand/v2"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/chaos"
	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/services/media"
)

// Config describes a run.
type Config struct {
	Seed     uint64
	Day      time.Duration   // how long users act and faults strike, before and after each night
	Nights   []time.Duration // in which everything is switched off
	Patience time.Duration   // for each repair, and each step of the recovery

	// EraseAfter and MediaTTL are the system's flags of those names.
	EraseAfter, MediaTTL time.Duration

	// Plan returns the faults of one day.
	Plan func(seed uint64, day time.Duration, shape schedule.Shape) []schedule.Fault

	Guests []Guest

	// Plant, if set, is called before each process starts.
	Plant func(*Parts)
}

// A Guest is a service that is not built in.
type Guest struct {
	Name string
	Open kit.OpenFunc
	chaos.Guest
}

// Parts are what a process is made of. A test plants a bug by wrapping one.
type Parts struct {
	Service string // or "gateway"
	Data    string // its folder
	Open    kit.OpenFunc
	Store   eventstore.Store
	Blobs   blob.Store
}

// ConfigOf returns the run that a seed stands for. An odd seed has one day, and timers so short that they race
// users and faults. An even one has three days, and timers that take days.
func ConfigOf(seed uint64) Config {
	c := Config{Seed: seed, Day: 30 * time.Second, Patience: 90 * time.Second, EraseAfter: clients.Grace, MediaTTL: 6 * time.Second, Plan: schedule.Simulated}
	if seed%2 == 0 {
		dice := rand.New(rand.NewPCG(seed, 5))
		c.Day, c.EraseAfter, c.MediaTTL = c.Day/3, 48*time.Hour, media.DefaultTTL
		for range 2 {
			c.Nights = append(c.Nights, time.Duration(12+dice.IntN(60))*time.Hour)
		}
	}
	return c
}
