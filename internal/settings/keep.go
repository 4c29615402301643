package settings

import (
	"context"
	"encoding/json"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/retry"
)

// The highest version of a row wins, just as that of a change does. The rows are in the table that
// every service has for its bookkeeping.
var table = eventstore.TableID{Name: "offsets"}

const (
	rowKey  = "chirper:settings"
	maxKeys = 1000
)

// Load merges the copy that is in a service's store, so that settings outlast a stop of the whole system.
func (s *Settings) Load(ctx context.Context, store eventstore.Store) error {
	if err := store.CreateTable(ctx, table.Name); err != nil {
		return err
	}
	rows, err := store.Scan(ctx, table, []string{rowKey}, eventstore.Range{Limit: maxKeys})
	for _, row := range rows {
		change := Change{Version: row.Version}
		if err := json.Unmarshal(row.Value, &change.Value); err != nil {
			return err
		}
		s.Merge(Changes{row.Sort: change})
	}
	return err
}

// Keep stores each change until ctx ends.
func (s *Settings) Keep(ctx context.Context, store eventstore.Store) {
	for ctx.Err() == nil {
		changed := s.Changed()
		var rows []eventstore.Row
		for key, change := range s.Changes() {
			value, _ := json.Marshal(change.Value) // A string always encodes.
			rows = append(rows, eventstore.Row{Key: rowKey, Sort: key, Value: value, Version: change.Version})
		}
		_ = retry.Forever(ctx, func(func()) error { return store.Put(ctx, table, rows) })
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
