package sim_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/sim"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// kept has the seeds that have found something, which docs/simulation.md describes. To fit in CI, each is cut off
// soon after the time at which that first happened.
var kept = map[uint64]struct {
	day    time.Duration
	nights int
}{
	1:   {4 * time.Second, 0},
	103: {6 * time.Second, 0},
	104: {6 * time.Second, 1},
	116: {4 * time.Second, 2},
}

func configOf(seed uint64) sim.Config {
	config := sim.ConfigOf(seed)
	whole := config.Day
	if short, isKept := kept[seed]; isKept {
		config.Day, config.Nights = short.day, config.Nights[:short.nights]
	}
	config.Plan = func(seed uint64, _ time.Duration, shape schedule.Shape) []schedule.Fault {
		return slices.DeleteFunc(schedule.Simulated(seed, whole, shape), func(f schedule.Fault) bool { return f.At >= config.Day })
	}
	return config
}

func TestGuaranteesHoldInSimulation(t *testing.T) {
	testenv.Slow(t)
	sim.Test(t, configOf, slices.Sorted(maps.Keys(kept))...)
}
