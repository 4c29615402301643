package chaos

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/clients"
)

// An operator calls the operator API over connections that the run never breaks.
type operator struct {
	*clients.API
	token string
}

func (o *operator) request(method, path string, body any) clients.Request {
	return clients.Request{Method: method, Path: "/api/operator/" + path, Token: o.token, Body: body}
}

// services returns their names, once each has a ready instance.
func (o *operator) services(ctx context.Context) (names []string, err error) {
	var status struct{ Services []struct{ Name string } }
	_, err = o.Retry(ctx, clients.Request{Method: http.MethodGet, Path: "/api/status"}, &status)
	for _, service := range status.Services {
		names = append(names, service.Name)
	}
	return names, err
}

type consumer struct {
	Name, State, Error string
	Lag                int64
	Offsets, Heads     map[int]int64
	Controllable       bool
	Rebuild            *struct{}
}

// atDefaults fails if the system has a fault or a mode that is not the run's own.
func (o *operator) atDefaults(ctx context.Context) error {
	var settings struct{ Values map[string]string }
	_, err := o.Retry(ctx, o.request(http.MethodGet, "settings", nil), &settings)
	for _, key := range slices.Sorted(maps.Keys(settings.Values)) {
		if !strings.HasSuffix(key, "log-level") {
			return fmt.Errorf(`the system has %s set to %s: put that back with "chirper set" first`, key, settings.Values[key])
		}
	}
	return err
}

// controllable returns the consumers that can be paused and rebuilt. It fails if one would never catch up.
func (o *operator) controllable(ctx context.Context) (names []string, err error) {
	var list []consumer
	_, err = o.Retry(ctx, o.request(http.MethodGet, "consumers", nil), &list)
	for _, c := range list {
		if c.State == "paused" || c.State == "failing" {
			return nil, fmt.Errorf(`the consumer %s is %s: see "chirper consumers", and fix that first`, c.Name, c.State)
		}
		if c.Controllable {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return names, err
}

// settle waits until each consumer has caught up with its log. It does so twice, because one
// consumer appends notifications to another log. Others may keep writing, so the goal is the first heads seen.
func (o *operator) settle(ctx context.Context) error {
	for range 2 {
		goals := map[string]map[int]int64{}
		err := until(ctx, func() error {
			var list []consumer
			err := o.Call(ctx, o.request(http.MethodGet, "consumers", nil), &list)
			for _, c := range list {
				if len(goals[c.Name]) == 0 {
					goals[c.Name] = c.Heads
				}
				if err == nil && !c.reached(goals[c.Name]) {
					err = fmt.Errorf("%s does not catch up: it is %s, and %d events behind. %s", c.Name, c.State, c.Lag, c.Error)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c consumer) reached(goal map[int]int64) bool {
	for partition, head := range goal {
		if c.Offsets[partition] < head {
			return false
		}
	}
	return c.Rebuild == nil && (c.State == "running" || c.State == "catching-up")
}

// verify is the system's own check, which also covers the rows that no route shows.
func (o *operator) verify(ctx context.Context) check.Result {
	r := check.Result{Name: "verify", Claim: `"chirper verify" finds every row of every table right`, Unit: "rows"}
	var verdicts []struct {
		Name     string
		OK       bool
		Rows     int
		Problems []string
	}
	request := o.request(http.MethodPost, "verify", nil)
	request.Timeout = 5 * time.Minute
	if _, err := o.Retry(ctx, request, &verdicts); err != nil {
		r.Fail(nil, "%v", err)
	}
	for _, v := range verdicts {
		if r.Checked += v.Rows; !v.OK {
			r.Fail(nil, "%s: %s", v.Name, strings.Join(v.Problems, "; "))
		}
	}
	return r
}
