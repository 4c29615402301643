package gateway

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/testing/apitest"
)

func TestAWriteIsTriedAgainWithTheSameKey(t *testing.T) {
	for name, misbehave := range map[string]http.HandlerFunc{
		"hangs": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"dies":  func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"dies halfway through its response": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write([]byte("half"))
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		},
	} {
		t.Run("if an instance "+name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				tries := make(chan string, 8)
				var calls atomic.Int32
				handler := func(w http.ResponseWriter, r *http.Request) {
					body, _ := io.ReadAll(r.Body)
					if tries <- r.Header.Get("Idempotency-Key") + " " + string(body); calls.Add(1) == 1 {
						misbehave(w, r)
					}
				}
				answer := newBubble(t, handler, handler).do("POST", "/api/echo", "body").Want(t, 200)
				if first, second := <-tries, <-tries; first != second || len(first) != 36+len(" body") || len(answer.Body) > 0 {
					t.Errorf("the tries were %q and %q, and the response %q", first, second, answer.Body)
				}
			})
		})
	}
}

// The slow request survives the gateway's patience, while both instances keep answering others.
func TestAnInstanceThatIsOnlyBusyKeepsItsRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tries atomic.Int32
		handler := func(_ http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				tries.Add(1)
				time.Sleep(hangTimeout + time.Second)
			}
		}
		b := newBubble(t, handler, handler)
		slow := make(chan apitest.Response, 1)
		go func() { slow <- b.do("POST", "/api/echo", "") }()
		for ; len(slow) == 0; time.Sleep(hangTimeout / 50) {
			b.do("GET", "/api/echo", "")
		}
		if answer := <-slow; answer.Status != 200 || tries.Load() != 1 {
			t.Errorf("%s, after %d tries", answer, tries.Load())
		}
	})
}

func TestAWriteThatMayHaveArrivedHasAnUnknownOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		handler := func(w http.ResponseWriter, _ *http.Request) {
			if calls.Add(1) == 1 {
				panic(http.ErrAbortHandler)
			}
			problem.Write(w, problem.New(problem.Overloaded, "this instance did nothing"))
		}
		b := newBubble(t, handler, handler)
		// The second time, connections are kept, and the transport itself tries again on the same instance.
		for range 2 {
			calls.Store(0)
			if key := b.do("POST", "/api/echo", "").WantProblem(t, 503, problem.OutcomeUnknown).Header.Get("Idempotency-Key"); key == "" {
				t.Error("the client is not told the key to try again with")
			}
			before := calls.Load()
			for range 20 {
				b.do("POST", "/api/echo", "").WantProblem(t, 503, problem.Overloaded)
			}
			if tries := calls.Load() - before; tries != 20 {
				t.Errorf("20 refused writes took %d tries", tries)
			}
		}
	})
}

func TestTheDeadlineShrinksAtEachHop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBubble(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, r.Header.Get("Chirper-Timeout"))
		})
		for asked, want := range map[string]string{"": "9900", "8000": "7900", "999999": "9900", "90": "81"} {
			if left := b.do("GET", "/api/echo", "", "Chirper-Timeout", asked).Body; string(left) != want {
				t.Errorf("asked for %q ms, and the service had %s", asked, left)
			}
		}
	})
}

func TestGuaranteeBoundedWhatDoesNotFitIsRefusedAndTheRestFinishes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const room, patience = 512, 250 * time.Millisecond
		release := make(chan struct{})
		b := newBubble(t, func(http.ResponseWriter, *http.Request) { <-release })
		var all sync.WaitGroup
		for range room {
			all.Go(func() {
				if answer := b.do("POST", "/api/echo", ""); answer.Status != 200 {
					t.Error(answer)
				}
			})
		}
		synctest.Wait()
		begun := time.Now()
		b.do("GET", "/api/echo", "").WantProblem(t, 503, problem.Overloaded)
		b.do("GET", "/api/echo", "", "Upgrade", "websocket").WantProblem(t, 503, problem.Overloaded)
		if each := time.Since(begun) / 2; each != patience {
			t.Errorf("a refusal took %s", each)
		}
		b.do("GET", "/", "").Want(t, 200)
		time.AfterFunc(patience/2, func() { close(release) })
		b.do("GET", "/api/echo", "").Want(t, 200) // Room comes while it waits.
		all.Wait()
	})
}

func TestAnArchiveIsPassedOnAsItComesAndOutlastsItsRequestsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lines := make(chan string, 1)
		b := newBubble(t, func(w http.ResponseWriter, _ *http.Request) {
			for line := range lines {
				_, _ = io.WriteString(w, line)
				_ = http.NewResponseController(w).Flush()
			}
			panic(http.ErrAbortHandler)
		})
		lines <- "first\n"
		res, err := b.open("GET", "/api/archive/echo/wren", "")
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		body := bufio.NewReader(res.Body)
		first, _ := body.ReadString('\n')
		time.Sleep(server.RequestTimeout + time.Second)
		lines <- "second\n"
		second, _ := body.ReadString('\n')
		close(lines)
		if _, err := body.ReadByte(); first+second != "first\nsecond\n" || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %q and %q, and for the break %v", first, second, err)
		}
	})
}
