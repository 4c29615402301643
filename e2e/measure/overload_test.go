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

	"github.com/chirper/chirper/internal/apitest"
	"github.com/chirper/chirper/internal/systemtest"
	"github.com/chirper/chirper/internal/testenv"
)

const (
	peakClients = 256
	connections = 2048
	phase       = 20 * time.Second
)

// The peak is what clients get who each post again as soon as they are answered. Then posts are offered
// at five times that rate, on a schedule that doesn't wait for answers.
func BenchmarkOverload(b *testing.B) {
	onBothStores(b, []string{"--replicas", "2"}, func(b *testing.B, system *systemtest.System) {
		l := &load{addr: strings.TrimPrefix(system.URL, "http://")}
		for i := range 32 {
			user := apitest.New(system.URL).SignUp(b, testenv.UniqueIn("bird_", i%4))
			const body = `{"message":"a chirp of an ordinary length, posted by a benchmark that measures overload"}`
			l.requests = append(l.requests, fmt.Appendf(nil, "POST /api/chirps/%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
				user.ID, l.addr, user.Token, len(body), body))
		}
		pids := pidsOf(b, system)
		for b.Loop() {
			l.run(b, peakClients, 0) // to warm up
			l.run(b, peakClients, 0)
			peak := l.run(b, peakClients, 0).rate(http.StatusCreated)

			first, midway := l.run(b, connections, 5*peak), megabytes(b, pids)
			second := l.run(b, connections, 5*peak)
			accepted := (first.rate(http.StatusCreated) + second.rate(http.StatusCreated)) / 2
			refused := (first.rate(http.StatusServiceUnavailable) + second.rate(http.StatusServiceUnavailable)) / 2

			b.ReportMetric(peak, "peak/s")
			b.ReportMetric((accepted+refused)/peak, "offered/peak")
			b.ReportMetric(accepted/peak, "accepted/peak")
			b.ReportMetric(second[http.StatusCreated].millis(0.5), "accepted-median-ms")
			b.ReportMetric(second[http.StatusServiceUnavailable].millis(0.5), "refusal-median-ms")
			b.ReportMetric(second[http.StatusServiceUnavailable].millis(0.99), "refusal-p99-ms")
			b.ReportMetric(midway, "MB-midway")
			b.ReportMetric(megabytes(b, pids), "MB-at-end")
		}
		system.MustRun(b, "verify")
	})
}

// A load writes ready-made requests to plain connections, to leave the cores to the system.
type load struct {
	addr     string
	requests [][]byte
}

type outcomes map[int]timings // by status

func (o outcomes) rate(status int) float64 { return float64(len(o[status])) / phase.Seconds() }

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
	answered := outcomes{}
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
				if err != nil || status != http.StatusCreated && status != http.StatusServiceUnavailable {
					b.Errorf("status %d: %v", status, err)
					return
				}
				if time.Since(begun) < phase {
					mu.Lock()
					answered[status] = append(answered[status], time.Since(sent))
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
