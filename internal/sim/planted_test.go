package sim_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/sim"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// Each bug meets the ordinary schedule, for a short day. Go's scheduler has a say in whether it strikes, so the test
// goes on from its first seed until one catches it.
func TestCatchesPlantedBugs(t *testing.T) {
	testenv.Slow(t)
	for _, bug := range []struct {
		name      string
		plant     func(*sim.Parts)
		services  []string
		firstSeed uint64
		violation string
	}{
		{"a timer fires twice", fireAgain, []string{"chirp"}, 1, `"timers" failed`},
		{"an offset is stored before its rows", offsetsFirst, []string{"chirp", "like", "activity"}, 1, `"verify" failed`},
		{"a gap is missed", missGaps, []string{"chirp", "activity"}, 3, `"read-models" failed`},
		{"a revocation is forgotten at restart", forgetRevocations, []string{"gateway"}, 1, `"revocation" failed`},
		{"a commit in doubt is called refused", failedMeansRefused, []string{"friend", "chirp", "like"}, 1, "it was refused"},
		{"a commit in doubt is acknowledged", failedMeansStored, []string{"like"}, 5, "it was acknowledged at"},
		{"a redaction is not stored", dropRedactions, []string{"chirp"}, 1, `"erasure" failed`},
		{"pictures die with their process", privatePictures, []string{"media"}, 1, "there is no such blob"},
	} {
		t.Run(bug.name, func(t *testing.T) {
			for seed := bug.firstSeed; seed < bug.firstSeed+40; seed += 2 {
				config := sim.ConfigOf(seed)
				config.Day, config.Patience = 2*time.Second, 10*time.Second
				config.Plant = func(p *sim.Parts) {
					if slices.Contains(bug.services, p.Service) {
						bug.plant(p)
					}
				}
				violations := sim.Run(t, config, t.TempDir()).Violations()
				if t.Logf("seed %d: %s", seed, violations); strings.Contains(violations, bug.violation) {
					return
				}
			}
			t.Fatal("no seed caught it")
		})
	}
}
