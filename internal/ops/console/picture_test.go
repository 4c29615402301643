package console

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const systemURL = "http://gateway/api/operator/system"

func TestItAnswersWithWhatItHas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		want := func(when, instances string, lag, appended, applied int64) {
			t.Helper()
			begun := time.Now()
			s, last := f.next()
			got := fmt.Sprint(states(s), last.Lag["stranger/tally"], last.Appended["like"], last.Applied["stranger/tally"])
			if want := fmt.Sprint(instances, lag, appended, applied); got != want || time.Since(begun) > surveyEvery+reportTimeout+scrapeTimeout {
				t.Errorf("%s: %q after %s, want %q", when, got, time.Since(begun), want)
			}
		}
		want("at first", "gateway up, like up, stranger up", 0, 0, 0)

		f.answers.Delete(systemURL)
		f.setHead(15)
		f.setOffset(12)
		want("with the gateway dead", "gateway down, like up, stranger up", 3, 5, 2)

		f.answers.Store(systemURL, frozen)
		f.answers.Store("http://stranger/metrics", frozen)
		f.setHead(40)
		want("with it and the consumer frozen", "gateway down, like up, stranger down", 28, 25, 0)
	})
}

func TestALagIsUnknownRatherThanGuessedFromAnEarlierWatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.next()
		time.Sleep(time.Minute)
		f.setHead(500)
		f.answers.Delete(systemURL)
		f.answers.Delete("http://stranger/metrics")
		s, last := f.next()
		if lag, known := last.Lag["stranger/tally"]; known || s.Consumers[0].State != "down" || last.Appended["like"] != 0 {
			t.Errorf("the lag is %d, the consumer %+v, and %d events are new", lag, s.Consumers[0], last.Appended["like"])
		}
	})
}

func TestAConsumerThatCannotReadItsStoreKeepsItsLastOffsets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.next()
		f.answers.Store("http://stranger/metrics", `chirper_consumer_state{consumer="stranger/tally",log="like",state="waiting"} 1`+"\n")
		if s, last := f.next(); last.Lag["stranger/tally"] != 0 || s.Consumers[0].State != "waiting" {
			t.Errorf("the lag is %v, and the consumer %+v", last.Lag, s.Consumers[0])
		}
	})
}

func TestAListedInstanceThatIsSlowToAnswerIsNotDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.next()
		f.answers.Store("http://stranger/metrics", frozen)
		if s, _ := f.next(); strings.Contains(states(s), "down") || s.Consumers[0].State != "running" {
			t.Errorf("%s, and the consumer is %s", states(s), s.Consumers[0].State)
		}
	})
}

func TestAnInstanceThatLeftIsShownAsDownUntilReplacedOrLongGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, "http://dead-gateway")
		list := func(hosts ...string) string {
			var instances []string
			for _, host := range hosts {
				instances = append(instances, fmt.Sprintf(`{"number": 1, "url": "http://%s", "ready": true}`, host))
			}
			f.answers.Store(systemURL, `{"services": [{"name": "like", "instances": [`+strings.Join(instances, ",")+`]}]}`)
			s, _ := f.next()
			return strings.TrimPrefix(states(s), "gateway down, gateway up, ")
		}
		for _, step := range []struct{ hosts, want string }{
			{"a b", "like up, like up"}, // Both were started without --instance.
			{"b", "like down, like up"},
			{"b c", "like up, like up"},
			{"c", "like up, like down"},
		} {
			if got := list(strings.Fields(step.hosts)...); got != step.want {
				t.Errorf("with %s listed: %s, want %s", step.hosts, got, step.want)
			}
		}
		time.Sleep(showMissingFor + time.Minute)
		if got := list("c"); got != "like up" {
			t.Errorf("long after: %s", got)
		}
	})
}

func TestAnOutsideServiceIsForgottenOnceItIsDownAndNoGatewayKnowsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		want := func(when, instances string, consumers int) {
			t.Helper()
			f.next()
			if s, _ := f.next(); states(s) != instances || len(s.Consumers) != consumers || len(s.Services) != 1+consumers {
				t.Errorf("%s: %s, with %d services and %d consumers", when, states(s), len(s.Services), len(s.Consumers))
			}
		}
		const restarted = `{"services": [{"name": "like", "instances": [{"number": 1, "url": "http://like", "ready": true}]}]}`
		f.next()
		f.answers.Store(systemURL, restarted)
		want("before it has registered again", "gateway up, like up, stranger up", 1)

		f.answers.Delete(systemURL)
		f.answers.Delete("http://stranger/metrics")
		want("with it and the gateway dead", "gateway down, like up, stranger down", 1)

		f.answers.Store(systemURL, restarted)
		want("with a new gateway", "gateway up, like up", 0)
	})
}

func TestRatesComeFromTheGatewayAndSurviveItsRestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		count := func(ok, refused, failed int) string {
			f.answers.Store("http://gateway-inside/metrics", fmt.Sprintf(`# TYPE chirper_http_requests_total counter
chirper_http_requests_total{service="like",code="200"} %d
chirper_http_requests_total{service="like",code="404"} %d
chirper_http_requests_total{service="like",code="503"} %d
chirper_http_requests_total{service="gateway",code="200"} %[1]d
`, ok, refused, failed))
			_, last := f.next()
			return fmt.Sprint(last.Requests, last.Errors)
		}
		for _, step := range [][2]string{
			{count(1000, 0, 0), "map[] map[]"},
			{count(1005, 1, 2), "map[like:8] map[like:2]"},
			{count(3, 0, 3), "map[like:6] map[like:3]"},
		} {
			if step[0] != step[1] {
				t.Errorf("requests and errors are %s, want %s", step[0], step[1])
			}
		}
	})
}

func TestAWrongSecretIsNamed(t *testing.T) {
	f := newFixture(t)
	f.answers.Store(systemURL, 401)
	if s, _ := f.next(); !strings.Contains(s.Problem, "--secret-file") {
		t.Errorf("the problem is %q", s.Problem)
	}
}

func TestPercentile(t *testing.T) {
	for want, counts := range map[float64][3]float64{9.5: {100, 100, 100}, 55: {90, 100, 100}, 100: {0, 1, 100}, 0: {}} {
		got, ok := percentile(map[float64]float64{0.01: counts[0], 0.1: counts[1], math.Inf(1): counts[2]}, 0.95)
		if math.Abs(got-want) > 1e-9 || ok != (want > 0) {
			t.Errorf("of %v: %g ms (%t), want %g", counts, got, ok, want)
		}
	}
}

func TestAStoreThatRefusesWritesIsShownWhileItDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.answers.Store(systemURL, strings.Replace(wholeSystem, `"ready": true`, `"ready": true, "unwritable": "Its disk is full"`, 1))
		if s, _ := f.next(); s.Problem != "only reads work in like. Its disk is full" {
			t.Errorf("the problem is %q", s.Problem)
		}
		f.answers.Store(systemURL, wholeSystem)
		if s, _ := f.next(); s.Problem != "" {
			t.Errorf("afterwards the problem is %q", s.Problem)
		}
	})
}
