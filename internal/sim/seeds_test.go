package sim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

func TestAFailureShowsTheScheduleAndHowToRunItAgain(t *testing.T) {
	kill := schedule.Fault{At: time.Second, For: 2 * time.Second, Action: "kill", Targets: []string{"like/1"}}
	o := Outcome{Config: Config{Seed: 8, Nights: []time.Duration{time.Hour}}, Days: [][]schedule.Fault{nil, {kill}}}
	o.Results = []check.Result{{Name: "once"}}
	o.Results[0].Fail(nil, "a like is lost")
	got := o.failure("/evidence", "/notes", "TestNotes")
	for _, want := range []string{
		"a night of 1h0m0s\n  1.000 s for 2.000 s: kill like/1\n",
		`the check "once" failed: a like is lost`,
		`CHIRPER_SEED=8 go test -C "/notes" -run '^TestNotes$'`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestTheVariableTakesThePlaceOfATestsOwnSeeds(t *testing.T) {
	for typed, want := range map[string][]uint64{"": {1}, "7": {7}, "7-9": {7, 8, 9}} {
		t.Setenv(seedVariable, typed)
		if got := chosen(t, []uint64{1}); !slices.Equal(got, want) {
			t.Errorf("%q gives the seeds %d, and should give %d", typed, got, want)
		}
	}
}
