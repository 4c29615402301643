package memory_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/eventstore/storetest"
)

var (
	table = eventstore.TableID{Name: "notes"}
	slot  = eventstore.Slot{Log: "notes", Number: 1}
	keys  = []string{"wren"}
	all   = eventstore.Range{Limit: 9}
)

func TestStore(t *testing.T) {
	store := memory.New()
	storetest.Run(t, func() (eventstore.Store, error) { return store, nil })
}

func TestATableMustBeCreatedFirst(t *testing.T) {
	ctx, store := t.Context(), memory.New()
	_, get := store.Get(ctx, table, keys, keys)
	_, scan := store.Scan(ctx, table, keys, all)
	for method, err := range map[string]error{
		"Get": get, "Scan": scan, "Put": store.Put(ctx, table, nil), "Walk": store.Walk(ctx, table, nil), "Drop": store.Drop(ctx, table),
	} {
		if err == nil || !strings.Contains(err.Error(), "table notes does not exist") {
			t.Errorf("%s: %v", method, err)
		}
	}
	if err := store.CreateTable(ctx, "My-Notes"); err == nil {
		t.Error("it took a name that a database would refuse")
	}
}

func TestNoBytesAreShared(t *testing.T) {
	ctx, store, data := t.Context(), memory.New(), []byte("1")
	held, err := store.Append(ctx, slot, data)
	err = errors.Join(err, store.CreateTable(ctx, table.Name), store.Put(ctx, table, []eventstore.Row{{Key: "wren", Value: data, Version: 1}}))
	if err != nil {
		t.Fatal(err)
	}
	data[0], held[0] = 'x', 'x'
	for range 2 { // The second round would see what the first one overwrote.
		commits, _ := store.Commits(ctx, slot, 1)
		got, _ := store.Get(ctx, table, keys, []string{""})
		scanned, _ := store.Scan(ctx, table, keys, all)
		values := [][]byte{commits[0].Data, got[0].Value, scanned[0].Value}
		_ = store.Walk(ctx, table, func(row eventstore.Row) { values = append(values, row.Value) })
		for i, value := range values {
			if string(value) != "1" {
				t.Errorf("read %d gave %q", i, value)
			}
			value[0] = 'x'
		}
	}
}

func TestACallFailsOnceItsContextHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := memory.New().Append(ctx, slot, []byte("1")); !errors.Is(err, eventstore.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}
