package sim_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/sim"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// kept has the seeds that have found something, which docs/simulation.md describes. To fit in CI, each has its days
// cut off soon after the time at which that happened.
var kept = map[uint64]time.Duration{1: 9 * time.Second, 103: 6 * time.Second, 104: 6 * time.Second, 116: 4 * time.Second}

func configOf(seed uint64) sim.Config {
	config := sim.ConfigOf(seed)
	whole := config.Day
	config.Day = cmp.Or(kept[seed], whole)
	config.Plan = func(seed uint64, _ time.Duration, shape schedule.Shape) []schedule.Fault {
		return slices.DeleteFunc(schedule.Simulated(seed, whole, shape), func(f schedule.Fault) bool { return f.At >= config.Day })
	}
	return config
}

func TestGuaranteesHoldInSimulation(t *testing.T) {
	testenv.Slow(t)
	sim.Test(t, configOf, slices.Sorted(maps.Keys(kept))...)
}
