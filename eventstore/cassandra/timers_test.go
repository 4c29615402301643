package cassandra_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/internal/testing/testenv"
)

type dueAt struct{ At time.Time }

func (dueAt) EventType() string { return "DueAt" }

type traceID []byte

func (id *traceID) Trace(session []byte) { *id = session }

// The node itself counts the tombstones, in the trace of a read of all that the fired timers left.
func TestFiredTimersLeaveNoTombstones(t *testing.T) {
	const n = 300
	storeURL := "cassandra://" + testenv.CassandraNode(t) + "/test"
	log, err := eventstore.OpenLog(t.Context(), testenv.Cassandra(storeURL)(t, "shared"), eventstore.LogConfig{Name: testenv.Unique("log"), Partitions: 1})
	check(t, err)
	defer log.Close()
	entities := eventstore.NewEntities(log, eventstore.Entity[time.Time]{
		Events: []eventstore.Payload{dueAt{}},
		Apply:  func(_ time.Time, e eventstore.Payload) time.Time { return e.(dueAt).At },
		Timers: []eventstore.Timer[time.Time]{{
			Name: "clear",
			Due:  func(at time.Time) time.Time { return at },
			Fire: func(time.Time, eventstore.Firing) []eventstore.Payload { return []eventstore.Payload{dueAt{}} },
		}},
	})
	ctx, stop := context.WithCancel(t.Context())
	var work sync.WaitGroup
	defer work.Wait()
	defer stop()
	work.Go(func() { log.RunTimers(ctx, nil) })
	begun := time.Now()
	for i := range n {
		work.Go(func() {
			_, _ = eventstore.Execute(ctx, entities, eventstore.Command{Key: fmt.Sprint(i)}, func(time.Time) (bool, []eventstore.Payload, error) {
				return true, []eventstore.Payload{dueAt{begun}}, nil
			})
		})
	}
	testenv.Eventually(t, "all have fired", func() bool { heads, _ := log.Heads(ctx); return heads.Offsets[0] == 2*n })

	config, err := cassandra.ParseURL(storeURL)
	check(t, err)
	session, err := config.Cluster().CreateSession()
	check(t, err)
	defer session.Close()
	live := 0
	for hour := begun.Unix() / 3600; hour <= time.Now().Unix()/3600; hour++ {
		rows, tombstones := tracedRead(t, session, fmt.Sprintf("%s:0:%d", log.Name(), hour))
		if live += rows; tombstones > 0 {
			t.Errorf("the read met %d tombstones", tombstones)
		}
	}
	if live < n {
		t.Errorf("the read met %d rows", live)
	}
}

func tracedRead(t *testing.T, session *gocql.Session, key string) (rows, tombstones int) {
	var id traceID
	check(t, session.Query(`SELECT sort FROM test_shared.timers WHERE generation = 0 AND key = ?`, key).Trace(&id).Exec())
	testenv.Eventually(t, "the trace", func() (found bool) {
		events := session.Query(`SELECT activity FROM system_traces.events WHERE session_id = ?`, []byte(id)).Consistency(gocql.One).Iter()
		for activity := ""; !found && events.Scan(&activity); {
			_, err := fmt.Sscanf(activity, "Read %d live rows and %d tombstone cells", &rows, &tombstones)
			found = err == nil
		}
		return events.Close() == nil && found
	})
	return rows, tombstones
}
