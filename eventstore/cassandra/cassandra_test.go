package cassandra_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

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
		t.Errorf("the error is %v, want one that trying again would not mend", err)
	}
}
