package cassandra_test

import (
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/eventstore/storetest"
	"github.com/chirper/chirper/internal/testenv"
)

// The segments are tiny, and the data centre is named. Other packages' tests use the defaults.
func TestStore(t *testing.T) {
	config, err := cassandra.ParseURL(testenv.CassandraURL(t) + "?dc=datacenter1")
	if err != nil {
		t.Fatal(err)
	}
	storetest.Run(t, func() (eventstore.Store, error) {
		store, err := cassandra.Open(t.Context(), config, "suite")
		if err == nil {
			store.SetSegmentSlots(3)
		}
		return store, err
	})
}
