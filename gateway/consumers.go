package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
)

// consumers asks every instance, because only a partition's owner knows that an event is failing.
func (g *gateway) consumers(w http.ResponseWriter, r *http.Request) error {
	return rest.JSON(w, http.StatusOK, eachService(g, func(service locator.Registration, instances locator.List) (list []eventstore.Status) {
		byName := map[string]eventstore.Status{}
		for name, log := range service.Consumers {
			byName[name] = eventstore.Status{Name: name, Log: log, State: "down"}
		}
		for _, instance := range instances {
			statuses, _ := ask[eventstore.Status](r.Context(), g, instance, http.MethodGet, "/internal/consumers")
			for _, s := range statuses {
				if byName[s.Name].State != "failing" {
					byName[s.Name] = s
				}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			s := byName[name]
			s.Name = service.Service + "/" + name
			list = append(list, s)
		}
		return list
	}))
}

// verify asks one instance of each service: they all have the same tables.
func (g *gateway) verify(w http.ResponseWriter, r *http.Request) error {
	return rest.JSON(w, http.StatusOK, eachService(g, func(service locator.Registration, instances locator.List) []eventstore.Verdict {
		err := fmt.Errorf("the %s service is down", service.Service)
		for _, instance := range instances {
			var verdicts []eventstore.Verdict
			if verdicts, err = ask[eventstore.Verdict](r.Context(), g, instance, http.MethodPost, "/internal/verify"); err == nil {
				for i := range verdicts {
					verdicts[i].Name = service.Service + "/" + verdicts[i].Name
				}
				return verdicts
			}
		}
		return []eventstore.Verdict{{Name: service.Service, Problems: []string{err.Error()}}}
	}))
}

// eachService asks about all services at once, each with its ready instances, and joins the answers.
func eachService[T any](g *gateway, about func(locator.Registration, locator.List) []T) []T {
	names := g.registry.Names()
	answers := make([][]T, len(names))
	var all sync.WaitGroup
	for i, name := range names {
		service, _ := g.registry.Service(name)
		service.Service = name
		all.Go(func() { answers[i] = about(service, g.registry.List().Of(name).Ready()) })
	}
	all.Wait()
	return append([]T{}, slices.Concat(answers...)...)
}

func ask[T any](ctx context.Context, g *gateway, instance locator.Instance, method, path string) (answer []T, err error) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	defer g.registry.OnSilence(instance, giveUp)()
	req, err := http.NewRequestWithContext(ctx, method, instance.URL+path, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+g.token())
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return nil, problem.Read(res)
	}
	err = json.NewDecoder(res.Body).Decode(&answer)
	return answer, err
}
