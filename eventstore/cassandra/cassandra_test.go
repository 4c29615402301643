package cassandra_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/eventstore/storetest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// Segments and pages are tiny, and the data centre is named. Other packages' tests use the defaults.
func TestStore(t *testing.T) {
	config, err := cassandra.ParseURL(testenv.CassandraURL(t) + "?dc=datacenter1")
	if err != nil {
		t.Fatal(err)
	}
	storetest.Run(t, func() (eventstore.Store, error) {
		store, err := cassandra.Open(t.Context(), config, "suite")
		if err == nil {
			store.SetSegmentSlots(3)
			store.SetPageSize(7)
		}
		return store, err
	})
}

func TestAWrongDataCentreIsNamed(t *testing.T) {
	config, err := cassandra.ParseURL("cassandra://" + testenv.CassandraNode(t) + "/test?dc=nowhere")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := cassandra.Open(t.Context(), config, "suite"); errors.Is(err, eventstore.ErrUnavailable) || !strings.Contains(fmt.Sprint(err), `"nowhere"`) {
		t.Errorf("the error is %v, want one that trying again would not fix", err)
	}
}

type statements struct{ sync.Map }

func (s *statements) ObserveQuery(_ context.Context, q gocql.ObservedQuery) {
	verb, _, _ := strings.Cut(q.Statement, " ")
	s.Store(verb, true)
}

// DESCRIBE and CREATE take the node's schema lock, which a change to any keyspace holds for seconds.
func TestOpeningWhatExistsTakesNoSchemaLock(t *testing.T) {
	config, err := cassandra.ParseURL(testenv.CassandraURL(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, isNew := range []bool{true, false} {
		cluster, sent := config.Cluster(), new(statements)
		cluster.QueryObserver = sent
		store, err := cassandra.OpenWith(t.Context(), config, cluster, "again")
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(store.CreateTable(t.Context(), "rows"), store.Close()); err != nil {
			t.Fatal(err)
		}
		for _, verb := range []string{"DESCRIBE", "CREATE"} {
			if _, used := sent.Load(verb); used != isNew {
				t.Errorf("the keyspace is new: %t; %s was sent: %t", isNew, verb, used)
			}
		}
	}
}
