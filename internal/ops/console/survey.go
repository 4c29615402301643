package console

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/problem"
)

// These are how long a frozen process can hold up the two steps of a survey. An instance whose database is
// frozen takes a second to give its metrics.
const (
	hearTimeout   = time.Second
	scrapeTimeout = 1500 * time.Millisecond
)

// A hearing is what the gateways said. Each field is nil where the answer didn't come.
type hearing struct {
	systems     []*operator.System // from each gateway
	consumers   *[]operator.Consumer
	settings    *operator.Settings
	wrongSecret bool
}

// survey brings the picture up to date. The instances are asked directly, by the last known list, so
// their figures keep coming while every gateway is dead.
func (c *Console) survey(ctx context.Context) (*state, sample) {
	c.picture.hear(c.gateways.hear(ctx), time.Now())
	if c.config.Supervisor != nil {
		c.picture.supervise(c.config.Supervisor.List(ctx))
	}
	latest := c.picture.measure(scrapeAll(ctx, c.picture.targets()), time.Now())

	now := c.picture.state()
	now.App, now.Supervised = c.config.Gateways[0], c.config.Supervisor != nil
	return now, latest
}

func (g *gateways) hear(ctx context.Context) hearing {
	ctx, cancel := context.WithTimeout(ctx, hearTimeout)
	defer cancel()
	h, errs, best := hearing{systems: make([]*operator.System, len(g.urls))}, make([]error, len(g.urls)), g.best()
	var asking sync.WaitGroup
	for i, url := range g.urls {
		asking.Go(func() { h.systems[i], errs[i] = ask[operator.System](ctx, g, url+"/api/operator/system") })
	}
	// Why an answer didn't come makes no difference: the last one stands.
	asking.Go(func() { h.consumers, _ = ask[[]operator.Consumer](ctx, g, best+"/api/operator/consumers") })
	asking.Go(func() { h.settings, _ = ask[operator.Settings](ctx, g, best+"/api/operator/settings") })
	asking.Wait()

	if i := slices.Index(errs, nil); i >= 0 {
		g.answered.Store(int64(i))
	}
	h.wrongSecret = slices.ContainsFunc(errs, func(err error) bool { return problem.Is(err, problem.Unauthorized) })
	return h
}
