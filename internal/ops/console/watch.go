package console

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/ops/probe"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

const (
	surveyEvery = time.Second
	maxSamples  = 120

	// linger is how long the work goes on after a page last asked, which is enough for a reload.
	linger = 8 * time.Second

	// With demo traffic on, it also survives a tab in the background, whose timers may fire once a minute.
	trafficLinger = 90 * time.Second
)

var errStopping = problem.New(problem.Unavailable, "the console is stopping")

// A watch is the work that goes on while a page is open. The console's lock guards its fields.
type watch struct {
	life        context.Context
	asked       time.Time          // when any page last asked
	seen        time.Time          // when a page that is in view last asked
	stopTraffic context.CancelFunc // nil while there is none

	latest     *state
	samples    []sample
	probes     []probe.Result
	unprepared error // why the probes have no accounts
	changed    broadcast.Signal
}

// state responds once there is a sample later than ?after=, with all such samples. A page that is out
// of view adds ?hidden, so that a forgotten tab doesn't fill the logs with probes.
func (c *Console) state(w http.ResponseWriter, r *http.Request) error {
	after, _ := strconv.ParseInt(r.URL.Query().Get("after"), 10, 64) // Without one, all samples are new.
	after = min(after, time.Now().UnixMilli())
	for {
		response, changed, err := c.stateAfter(after, !r.URL.Query().Has("hidden"))
		if err != nil {
			return err
		}
		if response != nil {
			return kit.JSON(w, http.StatusOK, response)
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return r.Context().Err()
		case <-c.life.Done():
		}
	}
}

// stateAfter returns the state if it has samples later than after, and otherwise what to wait for.
func (c *Console) stateAfter(after int64, inView bool) (*state, <-chan struct{}, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w, err := c.ensureWatch()
	if err != nil {
		return nil, nil, err
	}
	if inView {
		w.seen = w.asked
	}
	first := slices.IndexFunc(w.samples, func(s sample) bool { return s.Time > after })
	if first < 0 {
		return nil, w.changed.Next(), nil
	}
	response := *w.latest
	response.Samples, response.Probes, response.Traffic = slices.Clone(w.samples[first:]), w.probes, w.stopTraffic != nil
	if w.unprepared != nil {
		response.Problem = cmp.Or(response.Problem, "the probes can't get ready: "+w.unprepared.Error())
	}
	return &response, nil, nil
}

// ensureWatch notes that a page is open, and starts a watch if there is none. The caller holds the lock.
func (c *Console) ensureWatch() (*watch, error) {
	if c.life.Err() != nil {
		return nil, errStopping
	}
	if c.watch == nil {
		life, end := context.WithCancel(c.life)
		w := &watch{life: life}
		c.watch = w
		c.picture.forgetFigures()
		c.work.Go(func() { c.probe(w) })
		c.work.Go(func() {
			defer end()
			c.surveyWhileWatched(w)
		})
	}
	c.watch.asked = time.Now()
	return c.watch, nil
}

// surveyWhileWatched surveys until no page has asked for a while.
func (c *Console) surveyWhileWatched(w *watch) {
	ticks := time.NewTicker(surveyEvery)
	defer ticks.Stop()
	for c.publish(w) {
		select {
		case <-ticks.C:
		case <-c.surveyNow:
			ticks.Reset(surveyEvery)
		case <-w.life.Done():
			return
		}
	}
}

// surveyAfter makes the page show a command's effect at once.
func (c *Console) surveyAfter(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r)
		select {
		case c.surveyNow <- struct{}{}:
		default:
		}
	})
}

func (c *Console) publish(w *watch) (wanted bool) {
	latest, sample := c.survey(w.life)
	c.mu.Lock()
	defer c.mu.Unlock()
	w.latest, w.samples = latest, append(w.samples[max(0, len(w.samples)+1-maxSamples):], sample)
	w.changed.Notify()
	if idle := time.Since(w.asked); idle > trafficLinger || idle > linger && w.stopTraffic == nil {
		c.watch = nil
	}
	return c.watch == w
}
