package operator

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

// A Consumer is a row of "chirper consumers". Its name starts with its service's, and its state is "down"
// if no instance responds.
type Consumer struct {
	eventstore.Status
	Owners       map[int]string `json:"owners"`       // of each partition, unless every instance reads all
	Controllable bool           `json:"controllable"` // it can be paused, resumed, skipped and rebuilt
}

// join adds what another instance knows: only a partition's owner sees its errors.
func (c Consumer) join(other Consumer) Consumer {
	if c.State == "down" || c.State != "failing" && (other.State == "failing" || !c.Controllable && other.Lag > c.Lag) {
		c, other = other, c
	}
	for _, f := range other.Failing {
		if !slices.ContainsFunc(c.Failing, func(own eventstore.Failure) bool { return own.ID == f.ID && own.Generation == f.Generation }) {
			c.Failing = append(c.Failing, f)
		}
	}
	if other.LastError != nil && (c.LastError == nil || other.LastError.Time.After(c.LastError.Time)) {
		c.LastError = other.LastError
	}
	if other.Restarted != nil && (c.Restarted == nil || other.Restarted.Time.After(c.Restarted.Time)) {
		c.Restarted = other.Restarted
	}
	c.Verifying = cmp.Or(c.Verifying, other.Verifying)
	return c
}

func (g *Gateway) consumers(w http.ResponseWriter, r *http.Request) error {
	return kit.JSON(w, http.StatusOK, fanOut(g.Registry.Names(), func(service string) []Consumer { return g.consumersOf(r.Context(), service) }))
}

func (g *Gateway) consumersOf(ctx context.Context, name string) (list []Consumer) {
	service, instances := g.service(name)
	byName := map[string]Consumer{}
	for consumer, log := range service.Consumers {
		byName[consumer] = Consumer{Status: eventstore.Status{Log: log, State: "down"}}
	}
	for _, c := range fanOut(instances, func(instance locator.Instance) (own []Consumer) {
		_ = g.call(ctx, instance, http.MethodGet, "/internal/consumers", &own) // If one fails, the others' results are enough.
		return own
	}) {
		if known, listed := byName[c.Name]; listed {
			byName[c.Name] = known.join(c)
		}
	}
	for _, consumer := range slices.Sorted(maps.Keys(byName)) {
		c := byName[consumer]
		c.Name, c.Owners = name+"/"+consumer, map[int]string{}
		source, _ := g.Registry.Service(c.Log)
		for partition := 0; c.Controllable && partition < source.Partitions; partition++ {
			c.Owners[partition] = instances.Owner(partition).String()
		}
		list = append(list, c)
	}
	return list
}

// control sends a control command to a consumer. When it responds, the command is in effect on every
// instance, because asking an instance for its status makes it read the control log.
func (g *Gateway) control(w http.ResponseWriter, r *http.Request) error {
	command, name := param(r, "order"), param(r, "name")
	service, instances := g.service(param(r, "service"))
	if _, known := controlCommands[command]; !known {
		return problem.New(problem.NotFound, "there is no control command %.60q: choose from pause, resume, skip, rebuild", command)
	}
	if !service.Ready && slices.Contains(g.Registry.Names(), service.Service) { // This gateway has never seen it.
		return problem.New(problem.Unavailable, "the %s service is down", service.Service)
	}
	if _, known := service.Consumers[name]; !known {
		return problem.New(problem.NotFound, "there is no consumer %.80q: choose from %s", service.Service+"/"+name, g.consumerNames())
	}
	path := "/internal/consumers/" + command + "/" + url.PathEscape(name)
	var err error
	if command == "skip" && len(instances) > 1 {
		errs := fanOut(instances, func(i locator.Instance) []error {
			return []error{g.call(r.Context(), i, http.MethodPost, path, new(any))}
		})
		// An instance that owns no failing partition refuses. That is an error only if they all do.
		nothingToSkip := errs[0]
		errs = slices.DeleteFunc(errs, func(err error) bool { return problem.Is(err, problem.Invalid) })
		if err = cmp.Or(errs...); len(errs) == 0 {
			err = nothingToSkip
		}
	} else {
		err = g.callAny(r.Context(), service.Service, http.MethodPost, path, new(any))
	}
	if err != nil {
		return err
	}
	others := func(c Consumer) bool { return c.Name != service.Service+"/"+name }
	return kit.JSON(w, http.StatusOK, slices.DeleteFunc(g.consumersOf(r.Context(), service.Service), others))
}

func (g *Gateway) consumerNames() string {
	var names []string
	for _, name := range g.Registry.Names() {
		service, _ := g.Registry.Service(name)
		for _, consumer := range slices.Sorted(maps.Keys(service.Consumers)) {
			names = append(names, name+"/"+consumer)
		}
	}
	return strings.Join(names, ", ")
}
