package schedule

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

var shape = Shape{
	Instances: [][]string{{"gateway/1", "gateway/2"}, {"like/1", "like/2"}, {"chirp/1", "chirp/2"}},
	Nodes:     []string{"cassandra/1", "cassandra/2", "cassandra/3"},
	Links:     [][]string{{"a"}, {"b"}, {"a", "b"}, {"c"}, {"d"}},
	Logs:      []string{"like", "chirp"},
	Consumers: []string{"like/likers"},
	Stores:    map[string][]string{"like": {"like/1", "like/2"}, "chirp": {"chirp/1", "chirp/2"}},
}

func TestTheSeedAloneDecides(t *testing.T) {
	if !reflect.DeepEqual(Plan(1, time.Minute, shape), Plan(1, time.Minute, shape)) {
		t.Error("one seed gave two plans")
	}
	if reflect.DeepEqual(Plan(1, time.Minute, shape), Plan(2, time.Minute, shape)) {
		t.Error("two seeds gave one plan")
	}
	if !reflect.DeepEqual(Simulated(1, time.Minute, shape), Simulated(1, time.Minute, shape)) {
		t.Error("one seed gave two plans for a simulation")
	}
	short := Plan(1, 20*time.Second, shape)
	if !reflect.DeepEqual(short, Plan(1, time.Minute, shape)[:len(short)]) {
		t.Error("a shorter run is not the beginning of a longer one")
	}
}

func TestFaultsAreDenseAndOverlapButNotOnOneTarget(t *testing.T) {
	plan := slices.DeleteFunc(Plan(1, 10*time.Minute, shape), isRestore) // Others wait for those during the run.
	overlaps, kinds, nodesStruck := 0, map[string]bool{}, map[int]int{}
	for i, f := range plan {
		kinds[string(f.Class)+f.Action] = true
		if f.Class == Database {
			nodesStruck[len(f.Targets)]++
		}
		for _, later := range plan[i+1:] {
			if later.At > f.At+f.For {
				break
			}
			overlaps++
			if slices.ContainsFunc(f.Claims(), func(claim string) bool { return slices.Contains(later.Claims(), claim) }) {
				t.Errorf("%s at %s and %s at %s share a target", f, f.At, later, later.At)
			}
		}
	}
	if len(plan) < 900 || overlaps < len(plan) || len(kinds) != 17 {
		t.Errorf("%d faults of %d kinds, with %d overlaps", len(plan), len(kinds), overlaps)
	}
	if nodesStruck[2] == 0 || nodesStruck[1] <= nodesStruck[2] || nodesStruck[3] > 0 {
		t.Errorf("database faults by their number of nodes: %v", nodesStruck)
	}
}

func isRestore(f Fault) bool { return f.Class == Backup }

func TestRestoresAreOfOneLogOrAllAndNeedTheirStores(t *testing.T) {
	kinds := map[string]bool{}
	for _, f := range slices.Concat(Plan(1, 10*time.Minute, shape), Plan(2, 10*time.Minute, shape)) {
		if !isRestore(f) {
			continue
		}
		kinds[f.String()] = true
		if !slices.Contains(f.Claims(), f.Targets[0]+"/2") || !slices.Contains(f.Claims(), "database") {
			t.Errorf("%s claims only %q", f, f.Claims())
		}
	}
	if len(kinds) != 6 {
		t.Errorf("the restores are %v", kinds)
	}
	running := shape
	if running.Stores = nil; slices.ContainsFunc(Plan(1, time.Minute, running), isRestore) {
		t.Error("a system whose stores are not the run's own is restored")
	}
}

func TestOnlyWhatTheSystemHasIsStruck(t *testing.T) {
	if plan := Plan(1, time.Minute, Shape{}); plan != nil {
		t.Errorf("an empty system gets %v", plan)
	}
	for _, f := range Plan(1, time.Minute, Shape{Instances: shape.Instances}) {
		if f.Class != Process {
			t.Errorf("a system of only processes gets %s", f)
		}
	}
}

func TestADiskFillsForAllWhoShareIt(t *testing.T) {
	plan := Plan(1, time.Minute, Shape{Disks: shape.Instances[1:]})
	if len(plan) < 3 || slices.ContainsFunc(plan, func(f Fault) bool { return f.Class != Disk || len(f.Claims()) != 2 }) {
		t.Errorf("the plan is %v", plan)
	}
}
