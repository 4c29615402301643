package measure_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/testing/apitest"
)

// rampUp is not counted. Queues fill meanwhile.
const rampUp = time.Second

// A load writes ready-made requests to plain connections, to leave the cores to the system.
type load struct {
	addr     string
	requests [][]byte
}

func (l *load) add(user apitest.User, route, body string) {
	l.requests = append(l.requests, fmt.Appendf(nil, "%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		route, l.addr, user.Token, len(body), body))
}

type outcomes struct {
	accepted, refused timings
	lasted            time.Duration
	cores             float64 // that the load itself took
}

func (o outcomes) rate(of timings) float64 { return float64(len(of)) / o.lasted.Seconds() }

// run offers perSecond requests for some time, or as many as are answered if that is 0.
func (l *load) run(b *testing.B, clients int, perSecond float64, d time.Duration) outcomes {
	var mu sync.Mutex
	var all sync.WaitGroup
	answered, turns := outcomes{lasted: d}, make(chan struct{}, clients)
	conns := l.dial(b, clients)
	begun, spent := time.Now(), cpuTime()
	for client, conn := range conns {
		all.Go(func() {
			defer conn.Close()
			answers, turn := bufio.NewReader(conn), client
			for range turns {
				sent := time.Now()
				turn++
				kind := &answered.accepted
				if refused, err := exchange(conn, answers, l.requests[turn%len(l.requests)]); err != nil {
					b.Error(err)
					return
				} else if refused {
					kind = &answered.refused
				}
				if at := time.Since(begun); at >= rampUp && at < rampUp+d {
					mu.Lock()
					*kind = append(*kind, time.Since(sent))
					mu.Unlock()
				}
			}
		})
	}
	over := time.After(rampUp + d)
	for sent := 0.0; time.Since(begun) < rampUp+d; sent++ {
		for perSecond > 0 && sent > perSecond*time.Since(begun).Seconds() {
			time.Sleep(5 * time.Millisecond) // To wake up costs more than a request.
		}
		select {
		case turns <- struct{}{}:
		case <-over:
		}
	}
	answered.cores = float64(cpuTime()-spent) / float64(time.Since(begun))
	close(turns)
	all.Wait()
	return answered
}

func (l *load) dial(b *testing.B, n int) (conns []net.Conn) {
	for range n {
		conn, err := net.Dial("tcp", l.addr)
		if err != nil {
			b.Fatal(err)
		}
		conns = append(conns, conn)
	}
	return conns
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// exchange fails unless the response is a 2xx or a 503.
func exchange(conn net.Conn, answers *bufio.Reader, request []byte) (refused bool, err error) {
	const refusal = "HTTP/1.1 503"
	if _, err := conn.Write(request); err != nil {
		return false, err
	}
	if start, _ := answers.Peek(len(refusal)); string(start) == refusal {
		return true, skipRefusal(answers)
	}
	res, err := http.ReadResponse(answers, nil)
	if err != nil {
		return false, err
	}
	defer res.Body.Close()
	if res.StatusCode/100 != 2 {
		return false, fmt.Errorf("got the status %s", res.Status)
	}
	_, err = io.Copy(io.Discard, res.Body)
	return false, err
}

// skipRefusal allocates nothing, since most responses are refusals. They are short, so they have a Content-Length.
func skipRefusal(answers *bufio.Reader) error {
	for length := -1; ; {
		line, _, err := answers.ReadLine()
		if value, found := bytes.CutPrefix(line, []byte("Content-Length: ")); found {
			length, err = strconv.Atoi(string(value))
		}
		if err != nil {
			return err
		}
		if len(line) == 0 {
			_, err = answers.Discard(length)
			return err
		}
	}
}
