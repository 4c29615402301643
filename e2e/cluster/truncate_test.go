package cluster_test

import (
	"fmt"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// truncateAfterAnOutage does to a store what a restore does. The next round of Paxos hands a node the last commit
// that it missed, which must not be one from before the truncation.
func truncateAfterAnOutage(t *testing.T, system *systemtest.System) {
	const name, logs = "truncated", 4
	slot := func(log int, number int64) eventstore.Slot {
		return eventstore.Slot{Log: fmt.Sprint("log", log), Number: number}
	}
	until := func(what string, try func() error) {
		testenv.Eventually(t, what, func() bool {
			err := try()
			if err != nil {
				t.Log(err)
			}
			return err == nil
		})
	}
	var store *cassandra.Store
	appendToAll := func(number int64) {
		for log := range logs {
			until("an append", func() error {
				_, err := store.Append(t.Context(), slot(log, number), []byte("{}"))
				return err
			})
		}
	}
	config, err := cassandra.ParseURL("cassandra://" + system.Instance(t, "cassandra", 1).Addr + "/test?replication=3")
	if err != nil {
		t.Fatal(err)
	}
	until("the store opens", func() (err error) {
		store, err = cassandra.Open(t.Context(), config, name)
		return err
	})
	defer store.Close()

	system.MustRun(t, "kill", "cassandra/3")
	appendToAll(2)
	system.MustRun(t, "start", "cassandra/3")
	until("the truncation", func() error { return cassandra.Truncate(t.Context(), config, name) })
	system.MustRun(t, "freeze", "cassandra/2") // Now every quorum has the third node.
	defer system.MustRun(t, "start", "cassandra/2")
	appendToAll(1)
	for log := range logs {
		var commits []eventstore.Commit
		until("a read", func() (err error) {
			commits, err = store.Commits(t.Context(), slot(log, 1), 2)
			return err
		})
		if len(commits) != 1 {
			t.Fatalf("log %d has %d commits, and one was made since the truncation", log, len(commits))
		}
	}
}
