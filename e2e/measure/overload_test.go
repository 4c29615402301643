package measure_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

const (
	peakClients = 256
	connections = 2048
	phase       = 15 * time.Second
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
// five times that rate, on a schedule that waits only for a free connection.
func (l *load) overload(b *testing.B, pids []int) {
	for b.Loop() {
		l.run(b, peakClients, 0) // to warm up
		l.run(b, peakClients, 0)
		peak := l.run(b, peakClients, 0).accepted.rate()

		first, midway := l.run(b, connections, 5*peak), megabytes(b, pids)
		second := l.run(b, connections, 5*peak)
		accepted := (first.accepted.rate() + second.accepted.rate()) / 2
		refused := (first.refused.rate() + second.refused.rate()) / 2

		b.ReportMetric(peak, "peak/s")
		b.ReportMetric((accepted+refused)/peak, "offered/peak")
		b.ReportMetric(accepted/peak, "accepted/peak")
		b.ReportMetric(second.accepted.millis(0.5), "accepted-median-ms")
		b.ReportMetric(second.refused.millis(0.5), "refusal-median-ms")
		b.ReportMetric(second.refused.millis(0.99), "refusal-p99-ms")
		b.ReportMetric(midway, "MB-midway")
		b.ReportMetric(megabytes(b, pids), "MB-at-end")
	}
}

// A load writes ready-made requests to plain connections, to leave the cores to the system.
type load struct {
	addr     string
	requests [][]byte
}

func (l *load) add(user apitest.User, route, body string) {
	l.requests = append(l.requests, fmt.Appendf(nil, "%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		route, l.addr, user.Token, len(body), body))
}

type outcomes struct{ accepted, refused timings }

func (t timings) rate() float64 { return float64(len(t)) / phase.Seconds() }

// run offers perSecond requests for one phase, or as many as are answered if that is 0.
func (l *load) run(b *testing.B, clients int, perSecond float64) outcomes {
	begun, turns := time.Now(), make(chan struct{}, clients)
	go func() {
		defer close(turns)
		for sent := 0.0; time.Since(begun) < phase; sent++ {
			for perSecond > 0 && sent > perSecond*time.Since(begun).Seconds() {
				time.Sleep(time.Millisecond)
			}
			turns <- struct{}{}
		}
	}()
	var mu sync.Mutex
	var all sync.WaitGroup
	var answered outcomes
	for client := range clients {
		all.Go(func() {
			conn, err := net.Dial("tcp", l.addr)
			if err != nil {
				b.Error(err)
				return
			}
			defer conn.Close()
			answers, turn := bufio.NewReader(conn), client
			for range turns {
				sent := time.Now()
				turn++
				status, err := exchange(conn, answers, l.requests[turn%len(l.requests)])
				if err != nil || status/100 != 2 && status != http.StatusServiceUnavailable {
					b.Errorf("status %d: %v", status, err)
					return
				}
				if time.Since(begun) < phase {
					kind := &answered.accepted
					if status == http.StatusServiceUnavailable {
						kind = &answered.refused
					}
					mu.Lock()
					*kind = append(*kind, time.Since(sent))
					mu.Unlock()
				}
			}
		})
	}
	all.Wait()
	return answered
}

func exchange(conn net.Conn, answers *bufio.Reader, request []byte) (status int, err error) {
	if _, err := conn.Write(request); err != nil {
		return 0, err
	}
	res, err := http.ReadResponse(answers, nil)
	if err != nil {
		return 0, err
	}
	defer res.Body.Close()
	_, err = io.Copy(io.Discard, res.Body)
	return res.StatusCode, err
}
