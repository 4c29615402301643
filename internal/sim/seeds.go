package sim

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/ops/chaos/report"
)

// seedVariable names a seed, or a range such as 100-199, to run in place of a test's own.
const seedVariable = "CHIRPER_SEED"

// Test runs each seed as a subtest. One that fails leaves its files, and prints its schedule and a command.
func Test(t *testing.T, configOf func(seed uint64) Config, seeds ...uint64) {
	t.Helper()
	name, _, _ := strings.Cut(t.Name(), "/")
	folder, _ := os.Getwd() // Without it, the command still works in the package's folder.
	for _, seed := range chosen(t, seeds) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			dir, err := os.MkdirTemp("", fmt.Sprintf("chirper-seed-%d-", seed)) //nolint:usetesting // It outlasts a test that fails.
			if err != nil {
				t.Fatal(err)
			}
			o := Run(t, configOf(seed), dir)
			if t.Log(o.Summary()); o.Violations() == "" {
				_ = os.RemoveAll(dir)
				return
			}
			t.Error(o.failure(dir, folder, name))
			if err := report.Keep(dir, o.History, o.Logs); err != nil {
				t.Error(err)
			}
		})
	}
}

// failure ends with a command that tries a few times, since the seed doesn't decide the order of goroutines.
func (o *Outcome) failure(evidence, folder, test string) string {
	again := fmt.Sprintf("%s=%d go test -C %q -run '^%s$' -count 5 -failfast", seedVariable, o.Seed, folder, test)
	return fmt.Sprintf("the schedule was:\n%s\n%s\nThe history and the logs are in %s. To run this seed again:\n\t%s", o.schedule(), o.Violations(), evidence, again)
}

func chosen(t *testing.T, own []uint64) (seeds []uint64) {
	typed := strings.TrimSpace(os.Getenv(seedVariable))
	if typed == "" {
		return own
	}
	from, to, _ := strings.Cut(typed, "-")
	first, err1 := strconv.ParseUint(strings.TrimSpace(from), 10, 56)
	last, err2 := strconv.ParseUint(strings.TrimSpace(cmp.Or(to, from)), 10, 56)
	if err1 != nil || err2 != nil || last < first || last-first >= 1e6 {
		t.Fatalf("%s is a seed such as 7, or a range of up to a million such as 100-199, unlike %q", seedVariable, typed)
	}
	for seed := first; seed <= last; seed++ {
		seeds = append(seeds, seed)
	}
	return seeds
}
