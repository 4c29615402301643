package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/chirper/chirper/internal/ops/probe"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

// waits is the promise: while a service is down, these wait and everything else works.
var waits = map[string][]string{
	"friend":   {probe.Profile, probe.Follow, probe.SignIn},
	"chirp":    {probe.Chirps, probe.Post},
	"like":     {probe.Like, probe.Likers},
	"activity": {probe.Feed, probe.Notifications},
	"presence": {probe.Presence},
	"search":   {probe.Search},
}

// lateRetries is how often a round is repeated for a response that was only late, as on a busy machine.
// A refusal counts at once.
const lateRetries = 5

// An Outage is what worked while one service was down.
type Outage struct {
	Down    string         `json:"down"`
	Results []probe.Result `json:"results"`
}

func (o Outage) cell(r probe.Result) string {
	switch {
	case r.OK:
		return "works"
	case slices.Contains(waits[o.Down], r.Name):
		return "-"
	}
	return "FAILS"
}

// spread returns the failures of things that aren't the dead service's own job.
func (o Outage) spread() []probe.Result {
	return slices.DeleteFunc(slices.Clone(o.Results), func(r probe.Result) bool { return r.OK || slices.Contains(waits[o.Down], r.Name) })
}

func spreadIn(outages []Outage) (failures int) {
	for _, outage := range outages {
		failures += len(outage.spread())
	}
	return failures
}

func (s *story) killEach(ctx context.Context, mode string, services []string) (outages []Outage, err error) {
	if err := s.setMode(ctx, mode); err != nil {
		return nil, err
	}
	for _, service := range services {
		if err := s.awaitHealth(ctx); err != nil {
			return nil, err
		}
		outage := Outage{Down: service}
		if err := s.without(ctx, service, func() error {
			outage.Results = s.probeAll(ctx)
			return ctx.Err()
		}); err != nil {
			return nil, err
		}
		outages = append(outages, outage)

		verdict := "the failure stops there"
		if spread := outage.spread(); len(spread) > 0 {
			verdict = "it spreads to: " + names(spread)
		}
		s.say("  kill -9 %-9s %s", service, verdict)
	}
	s.printTable(outages)
	return outages, s.awaitHealth(ctx)
}

// without runs during while all instances of a service are dead.
func (s *story) without(ctx context.Context, service string, during func() error) error {
	err := s.process(ctx, supervisor.Kill, service)
	if err == nil {
		err = during()
	}
	return errors.Join(err, s.process(ctx, supervisor.Start, service))
}

func (s *story) probeAll(ctx context.Context) []probe.Result {
	results := s.prober.Run(ctx)
	for again := 0; again < lateRetries && slices.ContainsFunc(results, func(r probe.Result) bool { return r.Late }); again++ {
		for i, result := range s.prober.Run(ctx) {
			if results[i].Late {
				results[i] = result
			}
		}
	}
	return results
}

// awaitHealth makes sure that a failure in the next round is the next outage's doing.
func (s *story) awaitHealth(ctx context.Context) error {
	return await(ctx, func(ctx context.Context) error {
		for _, result := range s.probeAll(ctx) {
			if !result.OK {
				return fmt.Errorf("with every service up, %q fails: %s", result.Name, result.Problem)
			}
		}
		return nil
	})
}

func (s *story) printTable(outages []Outage) {
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	row := func(title string, cell func(Outage) string) {
		for _, outage := range outages {
			title += "\t" + cell(outage)
		}
		fmt.Fprintln(table, "  "+title)
	}
	s.say("")
	row("With this down:", func(o Outage) string { return o.Down })
	for i, result := range outages[0].Results {
		row(result.Name, func(o Outage) string { return o.cell(o.Results[i]) })
	}
	_ = table.Flush()
}

func names(results []probe.Result) string {
	var list []string
	for _, result := range results {
		list = append(list, result.Name)
	}
	return strings.Join(list, ", ")
}
