package graph_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/ops/bench/graph"
)

func TestAGeneratedGraphHasLongTailsAndFollowsItsSeed(t *testing.T) {
	g := graph.Generate(1000, 1)
	if !reflect.DeepEqual(g, graph.Generate(1000, 1)) || reflect.DeepEqual(g, graph.Generate(1000, 2)) {
		t.Error("the seed doesn't decide the graph")
	}
	friends, followers := make([]int, len(g)), make([]int, len(g))
	for user, list := range g {
		if friends[user] = len(list); slices.Contains(list, user) {
			t.Errorf("%d follows themselves", user)
		}
		for _, friend := range list {
			followers[friend]++
		}
	}
	for _, counts := range [][]int{friends, followers} {
		if slices.Sort(counts); counts[500] < 25 || counts[500] > 35 || counts[999] < 200 {
			t.Errorf("the median is %d and the most %d", counts[500], counts[999])
		}
	}
}

func TestReadTakesAFileAsPeopleSaveIt(t *testing.T) {
	g, err := graph.Read(strings.NewReader("\ufeff% a comment\r\nWren finch\r\n\r\n  # another\n finch,\trobin \nFINCH wren\nrobin robin"))
	if want := (graph.Graph{{1}, {0, 2}, {1}}); err != nil || !reflect.DeepEqual(g, want) {
		t.Errorf("got %v, %v", g, err)
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	var star strings.Builder
	for i := range 5001 {
		fmt.Fprintln(&star, "wren", i)
	}
	for file, want := range map[string]string{"": "no pair", "a a": "no pair", "a b\nc": "line 2", "a b c": "line 1", star.String(): "line 5001"} {
		if _, err := graph.Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gave %v; want %q", file, err, want)
		}
	}
}
