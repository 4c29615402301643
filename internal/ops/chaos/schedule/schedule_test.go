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
}

func TestTheSeedAloneDecides(t *testing.T) {
	if !reflect.DeepEqual(Plan(1, time.Minute, shape), Plan(1, time.Minute, shape)) {
		t.Error("one seed gave two plans")
	}
	if reflect.DeepEqual(Plan(1, time.Minute, shape), Plan(2, time.Minute, shape)) {
		t.Error("two seeds gave one plan")
	}
	short := Plan(1, 20*time.Second, shape)
	if !reflect.DeepEqual(short, Plan(1, time.Minute, shape)[:len(short)]) {
		t.Error("a shorter run is not the beginning of a longer one")
	}
}

func TestFaultsAreDenseAndOverlapButNotOnOneTarget(t *testing.T) {
	plan := Plan(1, 10*time.Minute, shape)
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
