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
	reportTimeout = time.Second
	scrapeTimeout = 1500 * time.Millisecond
)

// A gatewayReport is what the gateways said. Each field is nil where the response didn't come.
type gatewayReport struct {
	systems     []*operator.System // from each gateway
	consumers   *[]operator.Consumer
	settings    *operator.Settings
	wrongSecret bool
}

// survey brings the picture up to date. The instances are asked directly, by the last known list, so
// their figures keep coming while every gateway is dead.
func (c *Console) survey(ctx context.Context) (*state, sample) {
	c.picture.applyReport(c.gateways.report(ctx), time.Now())
	if c.config.Supervisor != nil {
		c.picture.applySupervisorList(c.config.Supervisor.List(ctx))
	}
	latest := c.picture.measure(scrapeAll(ctx, c.picture.targets()), time.Now())

	now := c.picture.state()
	now.App, now.Supervised = c.config.Gateways[0], c.config.Supervisor != nil
	return now, latest
}

func (g *gateways) report(ctx context.Context) gatewayReport {
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	h, errs, best := gatewayReport{systems: make([]*operator.System, len(g.urls))}, make([]error, len(g.urls)), g.best()
	var calls sync.WaitGroup
	for i, url := range g.urls {
		calls.Go(func() { h.systems[i], errs[i] = get[operator.System](ctx, g, url+"/api/operator/system") })
	}
	// Why a response didn't come makes no difference: the previous one stays.
	calls.Go(func() { h.consumers, _ = get[[]operator.Consumer](ctx, g, best+"/api/operator/consumers") })
	calls.Go(func() { h.settings, _ = get[operator.Settings](ctx, g, best+"/api/operator/settings") })
	calls.Wait()

	if i := slices.Index(errs, nil); i >= 0 {
		g.lastGood.Store(int64(i))
	}
	h.wrongSecret = slices.ContainsFunc(errs, func(err error) bool { return problem.Is(err, problem.Unauthorized) })
	return h
}
