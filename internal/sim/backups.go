package sim

import (
	"bytes"
	"context"
	"os"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/ops/client"
)

// Export implements [chaos.Backups]. It asks the running services, as "chirper export" does.
func (w *world) Export(ctx context.Context, path string, logs []string) error {
	w.mu.Lock()
	served := client.Logs{Client: client.Client{URL: gatewayURLs(operatorPrefix)[w.dice.IntN(instances)], Token: w.token}}
	w.mu.Unlock()
	return export(ctx, path, storesOf(logs, func(string) eventstore.Store { return served }))
}

// ExportStopped implements [chaos.Backups].
func (w *world) ExportStopped(ctx context.Context, path string, logs []string) error {
	w.mu.Lock()
	stores := storesOf(logs, func(log string) eventstore.Store { return w.stores[log] })
	w.mu.Unlock()
	return export(ctx, path, stores)
}

// Restore implements [chaos.Backups].
func (w *world) Restore(ctx context.Context, path string, logs []string) error {
	backup, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	stores := storesOf(logs, func(string) eventstore.Store { return memory.New() })
	if err := eventstore.Import(ctx, bytes.NewReader(backup), stores, func(int64) {}); err != nil {
		return err
	}
	for log, store := range stores {
		if _, err := eventstore.AdoptLog(ctx, store, eventstore.LogConfig{Name: log}); err != nil {
			return err
		}
		w.mu.Lock()
		w.stores[log] = store.(*memory.Store)
		w.mu.Unlock()
	}
	return nil
}

func storesOf(logs []string, of func(log string) eventstore.Store) map[string]eventstore.Store {
	stores := map[string]eventstore.Store{}
	for _, log := range logs {
		stores[log] = of(log)
	}
	return stores
}

func export(ctx context.Context, path string, stores map[string]eventstore.Store) error {
	var file bytes.Buffer
	if err := eventstore.Export(ctx, &file, stores, func(int64) {}); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o600)
}
