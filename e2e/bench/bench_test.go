// Package bench_test runs "chirper bench" briefly, to see that it works. It asserts nothing about time.
package bench_test

import (
	"encoding/json"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/ops/bench/report"
	"github.com/chirper/chirper/internal/ops/tether"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// mustMeasure returns the names of the scenarios that ran.
func mustMeasure(t *testing.T, args ...string) (names []string) {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := systemtest.Command(append([]string{"bench", "--json", "--scale", "0.005", "--duration", "50ms", "--out", t.TempDir()}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := tether.Run(cmd); err != nil { // Each of its steps bounds its own time.
		t.Fatalf("%v\n%s\n%s", err, &stderr, &stdout)
	}
	var result report.Report
	if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(result.Page)
	if err != nil || len(result.Verdicts) == 0 {
		t.Errorf("the page: %v; the verdicts: %v", err, result.Verdicts)
	}
	for _, s := range result.Scenarios {
		if names = append(names, s.Name); s.Answered == 0 || len(s.Figures) == 0 || !strings.Contains(html.UnescapeString(string(page)), s.Figures[0].Name) {
			t.Errorf("the scenario measured nothing, or is not on the page: %+v", s)
		}
	}
	return names
}

func TestEveryScenarioRuns(t *testing.T) {
	testenv.Slow(t)
	all := strings.Fields("log feed post mix latency cost sockets viral popular wide careless growth replay")
	for name, store := range map[string]func(testing.TB) string{"sqlite": func(testing.TB) string { return "sqlite" }, "cassandra": testenv.CassandraURL} {
		t.Run(name, func(t *testing.T) {
			if ran := mustMeasure(t, "--store", store(t)); !slices.Equal(ran, all) {
				t.Errorf("it ran %q", ran)
			}
		})
	}
}

func TestARunningSystemIsMeasuredWithAGraphFromAFile(t *testing.T) {
	system, graph := systemtest.Start(t, "--no-seed", "--write-rate", "0"), filepath.Join(t.TempDir(), "graph")
	if err := os.WriteFile(graph, []byte("1 2\r\n\r\n2 3\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if ran := mustMeasure(t, "--data", system.Data, "--graph", graph); !slices.Equal(ran, []string{"feed", "post", "mix", "latency"}) {
		t.Errorf("it ran %q", ran)
	}
	for args, want := range map[string]string{"growth --data " + system.Data: "throw-away", "nonsense": "no scenario", "--runs 0": "from 1 to 100"} {
		if _, err := system.Run(strings.Fields("bench " + args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("bench %s gave %v", args, err)
		}
	}
}
