package console

import (
	"context"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/ops/probe"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/kit"
)

const (
	probePause = time.Second

	// headStart is how long the first round waits for the probes' accounts. With a service down they
	// may never be complete, and the probes that can do without are still of use.
	headStart = 3 * time.Second
)

// A Prober uses the system as a person would. See [probe.Prober].
type Prober interface {
	Prepare(context.Context) error
	Run(context.Context) []probe.Result
	Traffic(context.Context)
}

// probe finds out what works, for as long as a page is in view.
func (c *Console) probe(w *watch) {
	prepared := make(chan struct{})
	c.work.Go(func() {
		defer close(prepared)
		_ = retry.Forever(w.life, func(func()) error { // It fails only when the watch ends.
			err := c.config.Prober.Prepare(w.life)
			c.mu.Lock()
			defer c.mu.Unlock()
			w.unprepared = err
			return err
		})
	})
	select {
	case <-prepared:
	case <-time.After(headStart):
	}
	for going := w.life.Err() == nil; going; going = retry.Pause(w.life, probePause) {
		c.mu.Lock()
		inView := time.Since(w.seen) < linger
		c.mu.Unlock()
		var results []probe.Result
		if inView {
			results = c.config.Prober.Run(w.life)
		}
		c.mu.Lock()
		w.probes = results
		c.mu.Unlock()
	}
}

// traffic turns the demo traffic on or off. It also ends with the watch.
func (c *Console) traffic(w http.ResponseWriter, r *http.Request) error {
	request, err := kit.Decode[struct{ On bool }](w, r)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	watch, err := c.ensureWatch()
	switch {
	case err != nil:
		return err
	case request.On && watch.stopTraffic == nil:
		var ctx context.Context
		ctx, watch.stopTraffic = context.WithCancel(watch.life)
		c.work.Go(func() { c.config.Prober.Traffic(ctx) })
	case !request.On && watch.stopTraffic != nil:
		watch.stopTraffic()
		watch.stopTraffic = nil
	}
	return kit.NoContent(w)
}
