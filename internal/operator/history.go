package operator

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

const usualEvents, mostEvents = 50, 200

func (g *Gateway) forwardToLog(path string) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		service, _ := g.service(param(r, "log"))
		if !slices.Contains(g.Registry.Names(), service.Service) || service.Ready && service.Partitions == 0 {
			return problem.New(problem.NotFound, "there is no log %.60q", service.Service)
		}
		var response json.RawMessage
		if err := g.callAny(r.Context(), service.Service, http.MethodGet, path+"?"+r.URL.Query().Encode(), &response); err != nil {
			return err
		}
		return kit.JSON(w, http.StatusOK, response)
	}
}

func state(w http.ResponseWriter, r *http.Request, log *eventstore.Log) error {
	key := strings.TrimSpace(r.URL.Query().Get("key"))
	if key == "" || len(key) > 1000 || strings.ContainsRune(key, 0) || key != strings.ToValidUTF8(key, "") {
		return problem.New(problem.Invalid, "key must be an entity's, as its events have it")
	}
	offset, err := number(r, "offset", math.MaxInt64)
	if err != nil {
		return err
	}
	history, err := log.History(r.Context(), key, offset)
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, history)
}

// events responds with a page of a log, from its end backwards. Partitions have no common order, so the
// page interleaves them by time.
func events(w http.ResponseWriter, r *http.Request, log *eventstore.Log) error {
	limit, noLimit := number(r, "limit", usualEvents)
	only, noPartition := number(r, "partition", -1)
	before, noOffsets := eventstore.ParseOffsets(r.URL.Query().Get("before"))
	if err := errors.Join(noLimit, noPartition, noOffsets); err != nil {
		return problem.New(problem.Invalid, "%v", err)
	}
	if limit = min(limit, mostEvents); limit == 0 || only >= int64(log.Partitions()) {
		return problem.New(problem.Invalid, "limit counts from 1, and log %s has the partitions 0 to %d", log.Name(), log.Partitions()-1)
	}
	heads, err := log.Heads(r.Context())
	if err != nil {
		return err
	}
	next, runs := eventstore.Offsets{}, map[int][]eventstore.Event{}
	for partition, head := range heads.Offsets {
		if only >= 0 && int64(partition) != only {
			continue
		}
		if next[partition] = head + 1; before[partition] > 0 {
			next[partition] = min(before[partition], head+1)
		}
		if runs[partition], err = eventsBefore(r.Context(), log, partition, next[partition], limit); err != nil {
			return err
		}
	}
	page := struct {
		Heads  eventstore.Offsets `json:"heads"`
		Events []eventstore.Event `json:"events"`
		Next   string             `json:"next"`
	}{Heads: heads.Offsets, Events: newestFirst(runs, int(limit))}
	for _, e := range page.Events {
		next[e.Partition] = e.Offset
	}
	if slices.Max(slices.Collect(maps.Values(next))) > 1 {
		page.Next = next.String()
	}
	return kit.JSON(w, http.StatusOK, page)
}

func eventsBefore(ctx context.Context, log *eventstore.Log, partition int, before, limit int64) (run []eventstore.Event, err error) {
	after := max(0, before-1-limit)
	wanted, enough := int(before-1-after), errors.New("enough")
	if wanted == 0 {
		return nil, nil
	}
	err = log.Follow(ctx, eventstore.Cursor{Offsets: eventstore.Offsets{partition: after}, Only: []int{partition}}, func(events []eventstore.Event) error {
		if run = append(run, events...); len(run) >= wanted {
			return enough
		}
		return nil
	})
	if !errors.Is(err, enough) {
		return nil, err
	}
	return run[:wanted], nil
}

// newestFirst takes from the ends of the runs, so that each partition keeps its order whatever the clocks did.
func newestFirst(runs map[int][]eventstore.Event, limit int) []eventstore.Event {
	page := []eventstore.Event{}
	for len(page) < limit {
		var newest *eventstore.Event
		for _, run := range runs {
			if len(run) > 0 && (newest == nil || run[len(run)-1].Time.After(newest.Time)) {
				newest = &run[len(run)-1]
			}
		}
		if newest == nil {
			break
		}
		page, runs[newest.Partition] = append(page, *newest), runs[newest.Partition][:len(runs[newest.Partition])-1]
	}
	return page
}

func number(r *http.Request, name string, otherwise int64) (int64, error) {
	typed := strings.TrimSpace(r.URL.Query().Get(name))
	if typed == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(typed, 10, 63)
	if err != nil {
		return 0, problem.New(problem.Invalid, "%s must be a whole number, not %.20q", name, typed)
	}
	return int64(n), nil
}
