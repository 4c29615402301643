package operator

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

const (
	usualEvents, mostEvents = 50, 200

	// A log has no index but its keys, so a search reads it backwards, in steps, until its time is up.
	searchStep = 500
	searchTime = 2 * time.Second
)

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
	reader := backwards{log, eventstore.Offsets{}}
	for partition, head := range heads.Offsets {
		if only >= 0 && int64(partition) != only {
			continue
		}
		if reader.before[partition] = head + 1; before[partition] > 0 {
			reader.before[partition] = min(before[partition], head+1)
		}
	}
	page := struct {
		Heads  eventstore.Offsets `json:"heads"`
		Events []eventstore.Event `json:"events"`
		Next   string             `json:"next"`
	}{Heads: heads.Offsets}
	if page.Events, err = reader.read(r.Context(), strings.TrimSpace(r.URL.Query().Get("about")), int(limit)); err != nil {
		return err
	}
	if reader.hasMore() {
		page.Next = reader.before.String()
	}
	return kit.JSON(w, http.StatusOK, page)
}

// backwards is a place in a log that is being read from its end.
type backwards struct {
	log    *eventstore.Log
	before eventstore.Offsets
}

func (b backwards) hasMore() bool { return slices.Max(slices.Collect(maps.Values(b.before))) > 1 }

// read returns the next events that are about a name, or any if it is empty, and moves past all that it has seen.
func (b backwards) read(ctx context.Context, about string, limit int) ([]eventstore.Event, error) {
	found, step := []eventstore.Event{}, limit
	if about != "" {
		step = searchStep
	}
	for begun := time.Now(); b.hasMore() && time.Since(begun) < searchTime; {
		runs := map[int][]eventstore.Event{}
		for partition, before := range b.before {
			var err error
			if runs[partition], err = eventsBefore(ctx, b.log, partition, before, int64(step)); err != nil {
				return nil, err
			}
		}
		for _, e := range newestFirst(runs, step) {
			if b.before[e.Partition] = e.Offset; about == "" || isAbout(e, about) {
				found = append(found, e)
			}
			if len(found) == limit {
				return found, nil
			}
		}
	}
	return found, nil
}

// isAbout reports whether a name is an event's key, the key's first part, or the value of one of its fields.
func isAbout(e eventstore.Event, name string) bool {
	first, _, _ := strings.Cut(e.Key, "/")
	var fields map[string]any
	_ = json.Unmarshal(e.Data, &fields) // Data that is no object has no fields.
	return slices.ContainsFunc(slices.AppendSeq([]any{e.Key, first}, maps.Values(fields)), func(value any) bool {
		text, _ := value.(string)
		return strings.EqualFold(text, name)
	})
}

func eventsBefore(ctx context.Context, log *eventstore.Log, partition int, before, limit int64) (run []eventstore.Event, err error) {
	after := max(0, before-1-limit)
	from := eventstore.Cursor{Offsets: eventstore.Offsets{partition: after}, Only: []int{partition}}
	err = eventstore.FollowTo(ctx, log, from, eventstore.Offsets{partition: before - 1}, func(events []eventstore.Event) error {
		run = append(run, events...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return run[:before-1-after], nil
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
