// Package measure_test has the benchmarks behind docs/performance.md. They run real processes, and
// read memory from /proc, so they need Linux and a machine that is doing nothing else.
package measure_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// onBothStores starts a Cassandra node, unless CHIRPER_TEST_CASSANDRA names one.
func onBothStores(b *testing.B, args []string, measure func(*testing.B, *systemtest.System)) {
	for _, store := range []string{"sqlite", "cassandra"} {
		b.Run(store, func(b *testing.B) {
			if store == "cassandra" && os.Getenv("CHIRPER_TEST_CASSANDRA") != "" {
				store = testenv.CassandraURL(b)
			}
			measure(b, systemtest.Start(b, append(args, "--no-seed", "--write-rate", "0", "--store", store)...))
		})
	}
}

type timings []time.Duration

func (t timings) millis(quantile float64) float64 {
	if len(t) == 0 {
		return 0
	}
	slices.Sort(t)
	return float64(t[int(quantile*float64(len(t)-1))]) / float64(time.Millisecond)
}

// megabytes adds up the resident memory of Chirper's own processes. Pages that they share count for each.
func megabytes(b *testing.B, pids []int) float64 { return sumOf(b, "Rss", pids) }

// sumOf adds up one of the kernel's figures for memory, in megabytes.
func sumOf(b *testing.B, figure string, pids []int) (total float64) {
	for _, pid := range pids {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		if err != nil {
			b.Fatal(err)
		}
		kilobytes, _ := strconv.Atoi(string(regexp.MustCompile(`(?m)^` + figure + `:\s*(\d+)`).FindSubmatch(status)[1]))
		total += float64(kilobytes) * 1024 / 1e6
	}
	return total
}

func pidsOf(b *testing.B, system *systemtest.System) []int {
	pids := []int{system.PID()}
	for _, part := range system.Instances(b) {
		if part.Service != "cassandra" {
			pids = append(pids, part.PID)
		}
	}
	return pids
}

// From starting "chirper dev" on an empty folder to its banner, which comes after the demo accounts.
func BenchmarkFirstStart(b *testing.B) {
	if _, err := systemtest.Binary(); err != nil {
		b.Fatal(err)
	}
	var starts timings
	for b.Loop() {
		begun := time.Now()
		system := systemtest.Start(b)
		starts = append(starts, time.Since(begun))
		_ = system.Stop()
	}
	b.ReportMetric(starts.millis(0.5), "median-ms")
	b.ReportMetric(starts.millis(1), "max-ms")
}

func BenchmarkIdleMemory(b *testing.B) {
	system := systemtest.Start(b)
	for b.Loop() {
		time.Sleep(10 * time.Second)
	}
	pids := pidsOf(b, system)
	b.ReportMetric(megabytes(b, pids), "MB")
	b.ReportMetric(sumOf(b, "Anonymous", pids), "MB-anonymous") // The rest is the program's file, which they share.
	b.ReportMetric(sumOf(b, "Pss", pids), "MB-proportional")    // A shared page counts once in all.
}

// From the command that kills or freezes one instance each of chirp and activity, until a new post in
// every partition has reached its author's feed.
func BenchmarkTakeover(b *testing.B) {
	onBothStores(b, []string{"--replicas", "2"}, func(b *testing.B, system *systemtest.System) {
		var users []apitest.User
		for partition := range 4 {
			users = append(users, apitest.New(system.URL).SignUp(b, testenv.UniqueIn("bird_", partition)))
		}
		postAndRead := func() {
			for _, user := range users {
				user.Post(b, "hello")
				user.Feed(b)
			}
		}
		delays := map[string]timings{}
		for b.Loop() {
			for fault, remedy := range map[string]string{"kill": "start", "freeze": "thaw"} {
				time.Sleep(2 * time.Second)
				postAndRead()
				begun := time.Now()
				system.MustRun(b, fault, "chirp/1")
				system.MustRun(b, fault, "activity/1")
				postAndRead()
				delays[fault] = append(delays[fault], time.Since(begun))
				system.MustRun(b, remedy, "chirp/1")
				system.MustRun(b, remedy, "activity/1")
			}
		}
		for fault, delays := range delays {
			b.ReportMetric(delays.millis(0.5), fault+"-median-ms")
			b.ReportMetric(delays.millis(1), fault+"-max-ms")
		}
	})
}
