package measure_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

const (
	peakClients     = 256
	fewConnections  = 2048
	manyConnections = 8192 // It takes "ulimit -n" 20,000.

	warmUp = 10 * time.Second
	phase  = 5 * time.Second
)

// There are 32 users. For feeds, they all follow each other and have posted ten times.
func BenchmarkOverload(b *testing.B) {
	onBothStores(b, []string{"--replicas", "2"}, func(b *testing.B, system *systemtest.System) {
		addr := strings.TrimPrefix(system.URL, "http://")
		posts, feeds := &load{addr: addr}, &load{addr: addr}
		var users []apitest.User
		for i := range 32 {
			user := apitest.New(system.URL).SignUp(b, testenv.UniqueIn("bird_", i%4))
			posts.add(user, "POST /api/chirps/"+user.ID, `{"message":"a chirp of an ordinary length, posted by a benchmark that measures overload"}`)
			feeds.add(user, "GET /api/activity/"+user.ID+"/feed", "")
			for _, other := range users {
				user.Follow(b, other.ID)
				other.Follow(b, user.ID)
			}
			for range 10 {
				user.Post(b, "hello")
			}
			users = append(users, user)
		}
		pids := pidsOf(b, system)
		b.Run("feeds", func(b *testing.B) { feeds.overload(b, pids) })
		b.Run("posts", func(b *testing.B) { posts.overload(b, pids) })
		system.MustRun(b, "verify")
	})
}

// overload finds the peak with clients who each ask again as soon as they are answered. Then it offers
// five times that rate, on a schedule that waits only for a free connection. So the slower the responses, the
// less it can offer, and it tries twice: over few connections and over many. A system that is still warming up
// would flatter the shares, so it measures the peak again afterwards, and takes the higher.
func (l *load) overload(b *testing.B, pids []int) {
	for b.Loop() {
		l.run(b, peakClients, 0, warmUp)
		before := l.run(b, peakClients, 0, phase)
		under := map[int]outcomes{}
		for _, connections := range []int{fewConnections, manyConnections} {
			under[connections] = l.run(b, connections, 5*before.rate(before.accepted), 2*phase)
			b.ReportMetric(megabytes(b, pids), fmt.Sprint(connections, ":MB"))
		}
		after := l.run(b, peakClients, 0, phase)

		peak := max(before.rate(before.accepted), after.rate(after.accepted))
		b.ReportMetric(peak, "peak/s")
		for connections, o := range under {
			report := func(value float64, unit string) { b.ReportMetric(value, fmt.Sprint(connections, ":", unit)) }
			report((o.rate(o.accepted)+o.rate(o.refused))/peak, "offered/peak")
			report(o.rate(o.accepted)/peak, "accepted/peak")
			report(o.accepted.millis(0.5), "accepted-median-ms")
			report(o.refused.millis(0.5), "refusal-median-ms")
			report(o.refused.millis(0.99), "refusal-p99-ms")
			report(o.cores, "load-cores")
		}
	}
}
