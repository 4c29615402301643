package measure_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// The longest write through the gateway, on three Cassandra nodes, from before a node is killed or
// frozen until after it is back. Each node takes its turn, and "none" is the same with no fault.
func BenchmarkNodeLoss(b *testing.B) {
	measureNodeLoss(b, systemtest.Start(b, "--no-seed", "--write-rate", "0", "--store", "cassandra", "--cassandra-nodes", "3"))
}

func measureNodeLoss(b *testing.B, system *systemtest.System) {
	const outage = 25 * time.Second // long enough for the other nodes to declare it dead
	var users []apitest.User
	for partition := range 4 {
		users = append(users, apitest.New(system.URL).SignUp(b, testenv.UniqueIn("bird_", partition)))
	}
	measure := func(name string, during func(*testing.B)) {
		passed := b.Run(name, func(b *testing.B) {
			stop := keepWriting(b, users)
			defer stop()
			for b.Loop() {
				time.Sleep(time.Second)
				during(b)
				time.Sleep(3 * time.Second)
			}
			writes := stop()
			b.ReportMetric(float64(len(writes)), "writes")
			b.ReportMetric(writes.millis(0.5), "median-ms")
			b.ReportMetric(writes.millis(1), "max-ms")
		})
		if !passed {
			b.FailNow() // The next fault might be a second one at once.
		}
	}
	measure("none", func(*testing.B) { time.Sleep(outage) })
	for _, fault := range []string{"freeze", "kill"} {
		for number := 1; number <= 3; number++ {
			measure(fmt.Sprint(fault, number), func(b *testing.B) {
				node := fmt.Sprint("cassandra/", number)
				system.MustRun(b, fault, node)
				time.Sleep(outage)
				system.MustRun(b, "start", node)
			})
		}
	}
}

// keepWriting has each user post, and follow or unfollow the next, until stop. No write may fail.
func keepWriting(b *testing.B, users []apitest.User) (stop func() timings) {
	var mu sync.Mutex
	var writes timings
	write := func(user apitest.User, method, path string, body any) {
		begun := time.Now()
		if answer := user.Do(method, path, body); answer.Status/100 != 2 {
			b.Errorf("after %s: %s", time.Since(begun), answer)
		}
		mu.Lock()
		defer mu.Unlock()
		writes = append(writes, time.Since(begun))
	}

	var writers sync.WaitGroup
	done := make(chan struct{})
	for i, user := range users {
		writers.Go(func() {
			for round := 0; ; round++ {
				select {
				case <-done:
					return
				case <-time.After(200 * time.Millisecond):
				}
				write(user, "POST", "/api/chirps/"+user.ID, apitest.JSON{"message": "hello"})
				write(user, []string{"PUT", "DELETE"}[round%2], "/api/users/"+user.ID+"/friends/"+users[(i+1)%len(users)].ID, nil)
			}
		})
	}
	return sync.OnceValue(func() timings {
		close(done)
		writers.Wait()
		return writes
	})
}
