package faults_test

import (
	"path/filepath"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/sqlite"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func storeOf(t *testing.T, system *System, service string) eventstore.Store {
	if system.Store != "sqlite" {
		return testenv.Cassandra(system.Store)(t, service)
	}
	store, err := sqlite.Open(t.Context(), filepath.Join(system.Data, service+".db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestVerifyFailsOnACorruptRow(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		s := newScene(t, system)
		store, table, key := storeOf(t, system, "chirp"), eventstore.TableID{Name: "like_counts"}, s.wren.ID+"/"+s.chirp.UUID
		rows, err := store.Get(t.Context(), table, []string{key}, []string{""})
		if err != nil || len(rows) != 1 {
			t.Fatalf("the count's row: %v, %v", rows, err)
		}
		rows[0].Value, rows[0].Version = []byte("99"), rows[0].Version+1
		if err := store.Put(t.Context(), table, rows); err != nil {
			t.Fatal(err)
		}

		report, err := system.Run("verify")
		if wantContains(t, report, key); err == nil {
			t.Error("verify passed")
		}
		s.wren.Unlike(t, s.chirp) // Newer events overwrite the row.
		s.wren.Like(t, s.chirp)
		s.wantTwoLikesEverywhere(t)
	})
}

func TestVerifyFailsWhileAServiceIsDown(t *testing.T) {
	system := systems.On(t, "sqlite")
	kill(t, system, "activity")
	report, err := system.Run("verify")
	if wantContains(t, report, "the activity service is down"); err == nil {
		t.Error("verify passed")
	}
}
