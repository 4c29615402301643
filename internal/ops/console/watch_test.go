package console

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWithNoPageOpenItDoesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		idles := func(when string) {
			before := f.sent.Load() + f.probes.Load()
			time.Sleep(time.Hour)
			if work := f.sent.Load() + f.probes.Load() - before; work > 0 || f.flocks.Load() > 0 {
				t.Errorf("%s: %d requests and probes in an hour, and %d flocks of traffic", when, work, f.flocks.Load())
			}
		}
		idles("before a page opens")

		for range 2 {
			f.do("PUT", "/api/console/traffic", `{"on": true}`)
			f.do("PUT", "/api/console/traffic", `{"on": true}`)
			f.next()
			f.next()
			if s, _ := f.next(); !s.Traffic || f.flocks.Load() != 1 || len(s.Probes) != 1 {
				t.Fatalf("with a page open: traffic %t, %d flocks, probes %v", s.Traffic, f.flocks.Load(), s.Probes)
			}
			time.Sleep(trafficLinger + 2*surveyEvery)
			idles("after it closes")
		}
	})
}

func TestAPageOutOfViewKeepsItsTrafficAndBoundedHistoryButNoProbes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.do("PUT", "/api/console/traffic", `{"on": true}`)
		for range 3 * maxSamples {
			f.next("hidden")
		}
		f.after = 0
		if s, _ := f.next("hidden"); len(s.Samples) != maxSamples || f.probes.Load() != 0 || f.flocks.Load() != 1 {
			t.Errorf("%d samples, %d probes, %d flocks", len(s.Samples), f.probes.Load(), f.flocks.Load())
		}
		f.do("PUT", "/api/console/traffic", `{"on": false}`)
		if s, _ := f.next("hidden"); s.Traffic || f.flocks.Load() != 0 {
			t.Error("the traffic goes on")
		}
	})
}

func TestAnOrderShowsWithoutWaitingForTheNextSecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.next()
		time.Sleep(surveyEvery / 10)
		f.do("PUT", "/api/operator/settings/mode", `{"value": "sync"}`)
		if _, last := f.next(); last.Seconds != 0.1 {
			t.Errorf("the next sample came after %g s", last.Seconds)
		}
	})
}

func TestThePageLearnsWhyTheProbesHaveNoAccounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.unprepared = errors.New("the id is taken")
		f.next()
		if s, _ := f.next(); !strings.HasSuffix(s.Problem, "the id is taken") {
			t.Errorf("the problem is %q", s.Problem)
		}
	})
}
