package eventtest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

// Samples checks that events which earlier versions stored still load: through the upcasters in
// config.Upgrades, into the entity. It returns the state of each entity by key, for further checks.
//
// The file has one event on each line, as a stream sends it. Only these three fields count:
//
//	{"key":"dinghy","type":"Booked","data":{"guest":"wren"}}
//
// Add a line when an event gets a new shape, and never change one. The test fails if a sample doesn't load,
// if a type in Entity.Events has no sample, or if a value in a sample is no longer read, as happens when its
// field is renamed. To drop a field on purpose, give its type an upcaster.
func Samples[S any](t testing.TB, config eventstore.LogConfig, entity eventstore.Entity[S], path string) map[string]S {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	store := memory.New()
	config.Name = cmp.Or(config.Name, "samples")
	l := loader[S]{
		old:    open(t, store, eventstore.LogConfig{Name: config.Name, Partitions: config.Partitions}),
		now:    open(t, store, config),
		config: config, entity: entity, states: map[string]S{}, loaded: map[string]bool{},
	}
	for i, line := range bytes.Split(bytes.TrimPrefix(file, []byte("\ufeff")), []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if err := l.load(t.Context(), line); err != nil {
			t.Fatalf("%s:%d: %v", path, i+1, err)
		}
	}
	for _, event := range entity.Events {
		if !l.loaded[event.EventType()] {
			t.Errorf("%s has no sample of %s: add a line like this one, with every field filled in\n"+
				`{"key":"KEY","type":%[2]q,"data":%s}`, path, event.EventType(), show(event))
		}
	}
	return l.states
}

// A loader writes samples as an earlier version did, and reads them as today's does.
type loader[S any] struct {
	old, now *eventstore.Log
	config   eventstore.LogConfig
	entity   eventstore.Entity[S]

	count  int
	states map[string]S
	loaded map[string]bool // by the type that reached Apply
}

func (l *loader[S]) load(ctx context.Context, line []byte) error {
	var e eventstore.Event
	if err := json.Unmarshal(line, &e); err != nil {
		return fmt.Errorf("the line is not an event in JSON: %w", err)
	}
	if e.Key == "" || e.Type == "" || e.Data == nil {
		return errors.New(`a sample needs "key", "type" and "data"`)
	}
	l.count++
	key, stored := strconv.Itoa(l.count), Events{raw{e.Type, e.Data}}
	if err := write(ctx, l.old, stored, key, stored); err != nil {
		return err
	}

	// The log only decodes the sample. The real Apply runs in this goroutine, so that a panic in it names the test.
	last := eventstore.Entity[lastEvent]{Events: l.entity.Events, Apply: func(_ lastEvent, p eventstore.Payload) lastEvent { return lastEvent{p} }}
	event, err := eventstore.Read(ctx, eventstore.NewEntities(l.now, last), key, func(s lastEvent) eventstore.Payload { return s.Payload })
	if err != nil {
		return fmt.Errorf("%s no longer loads: %w", e.Type, err)
	}
	l.states[e.Key], l.loaded[event.EventType()] = l.entity.Apply(l.states[e.Key], event), true
	if l.config.Upgrades[e.Type] != nil {
		return nil
	}
	var before, after any
	if err := errors.Join(json.Unmarshal(e.Data, &before), throughJSON(event, &after)); err != nil {
		return err
	}
	if field := lost("data", before, after); field != "" {
		return fmt.Errorf("%s of %s is no longer read: the event loads as %s. Keep the field, or add an upcaster", field, e.Type, show(event))
	}
	return nil
}

// lost returns the path of a JSON value that was there before and is absent after, or "". An empty value may go.
func lost(path string, before, after any) string {
	switch before := before.(type) {
	case map[string]any:
		fields, _ := after.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if field := lost(path+"."+name, before[name], fields[name]); field != "" {
				return field
			}
		}
	case []any:
		items, _ := after.([]any)
		items = append(items, make([]any, len(before))...)
		for i := range before {
			if field := lost(fmt.Sprintf("%s[%d]", path, i), before[i], items[i]); field != "" {
				return field
			}
		}
	default:
		if after == nil && !slices.Contains([]any{nil, "", 0.0, false}, before) {
			return path
		}
	}
	return ""
}

type lastEvent struct {
	Payload eventstore.Payload `json:"-"`
}

// raw is a payload of any type and shape.
type raw struct {
	eventType string
	data      json.RawMessage
}

func (r raw) EventType() string            { return r.eventType }
func (r raw) MarshalJSON() ([]byte, error) { return r.data, nil }
func (*raw) UnmarshalJSON([]byte) error    { return nil }
