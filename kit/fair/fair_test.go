package fair

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/kit"
)

func TestEachClientLeavesSomeOfTheReserveForTheNext(t *testing.T) {
	p := NewPool(Limits{Size: 512, Reserve: 128})
	var releases []func()
	var got []int
	for i, client := range []string{"first", "second", "third", "first"} {
		for got = append(got, 0); ; got[i]++ {
			release, err := p.Take(WithClient(t.Context(), client), 1)
			if kit.Overloaded.Is(err) {
				break
			}
			releases = append(releases, release)
		}
	}
	if !slices.Equal(got, []int{512, 64, 32, 0}) {
		t.Errorf("they got %v", got)
	}
	for _, release := range slices.Concat(releases, releases) {
		release()
	}
	if p.held != 0 || len(p.shares) != 0 {
		t.Errorf("the pool still has %d held, and %v", p.held, p.shares)
	}
}

// outcomes has calls such as "client/subject" wait in this order for a pool's one place, and says how each ends.
func outcomes(t *testing.T, queue int, calls string) (ended string) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPool(Limits{Size: 1, Queue: queue})
		release, _ := p.Take(t.Context(), 1)
		results := make(chan string, len(calls))
		for call := range strings.FieldsSeq(calls) {
			client, subject, _ := strings.Cut(call, "/")
			go func() {
				if release, err := p.Wait(WithClient(t.Context(), client), subject); err != nil {
					results <- "refused:" + call
				} else {
					results <- call
					release()
				}
			}()
			synctest.Wait()
		}
		release()
		for range strings.FieldsSeq(calls) {
			ended += " " + <-results
		}
		if synctest.Wait(); len(p.shares) != 0 {
			t.Errorf("the pool still has %v", p.shares)
		}
	})
	return ended[1:]
}

func TestTurns(t *testing.T) {
	for name, c := range map[string]struct {
		queue       int
		calls, want string
	}{
		"clients take turns":                  {0, "a a a b b c", "a b c a b a"},
		"so do the subjects of one":           {0, "a/x a/x a/x a/y", "a/x a/y a/x a/x"},
		"more subjects gain a client nothing": {0, "a/x a/y a/z b b", "a/x b a/y b a/z"},
		"a full queue drops the greediest":    {3, "a/x a/x a/x b a/y", "refused:a/x refused:a/x a/x b a/y"},
	} {
		if got := outcomes(t, c.queue, c.calls); got != c.want {
			t.Errorf("%s: got %q; want %q", name, got, c.want)
		}
	}
}

func TestAWaiterIsRefusedWhenThePatienceEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, begun := NewPool(Limits{Size: 1, Patience: time.Second}), time.Now()
		release, _ := p.Wait(t.Context(), "")
		if _, err := p.Wait(t.Context(), ""); !kit.Overloaded.Is(err) || time.Since(begun) != time.Second {
			t.Errorf("got %v after %s", err, time.Since(begun))
		}
		if release(); p.held != 0 || len(p.waiters)+len(p.shares) != 0 {
			t.Errorf("the pool still has %d held, %v and %v", p.held, p.waiters, p.shares)
		}
	})
}

func TestACallerThatHasGoneGetsNoTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := NewPool(Limits{Size: 1})
		release, _ := p.Wait(t.Context(), "")
		ctx, leave := context.WithCancel(t.Context())
		go func() { synctest.Wait(); leave() }()
		if _, err := p.Wait(ctx, ""); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		if release(); p.held != 0 || len(p.waiters)+len(p.shares) != 0 {
			t.Errorf("the pool still has %d held, %v and %v", p.held, p.waiters, p.shares)
		}
	})
}
