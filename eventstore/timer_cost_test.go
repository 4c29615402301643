package eventstore_test

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// indexReads counts the scans of the timers' table, and the rows that they return.
type indexReads struct {
	eventstore.Store
	scans, rows atomic.Int64
}

func (s *indexReads) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	rows, err := s.Store.Scan(ctx, table, keys, r)
	if table.Name == "timers" {
		s.scans.Add(1)
		s.rows.Add(int64(len(rows)))
	}
	return rows, err
}

func TestAnOwnerReadsNeitherFiredNorWaitingTimers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config, begun := memory.New(), newConfig(1), time.Now()
		old := openAlarms(t, store, config)
		stop := old.own()
		old.setMany(1000, func(i int) time.Time { return begun.Add(time.Second + time.Duration(i%2)*50*time.Minute) })
		time.Sleep(10 * time.Second)
		stop()

		reads := &indexReads{Store: store}
		p := openAlarms(t, reads, config)
		p.own()
		p.set("next", begun.Add(time.Minute))
		time.Sleep(10 * time.Minute)
		p.wantRing("next", begun.Add(time.Minute), time.Second)
		if scans, rows := reads.scans.Load(), reads.rows.Load(); scans > 4 || rows > 3 {
			t.Errorf("one timer in ten minutes took %d scans of %d rows", scans, rows)
		}
	})
}

// benchmarkStores runs a benchmark on SQLite, and on Cassandra if there is a node.
func benchmarkStores(b *testing.B, run func(*testing.B, eventstore.Store)) {
	b.Run("sqlite", func(b *testing.B) { run(b, testenv.SQLite(b)(b, "store")) })
	b.Run("cassandra", func(b *testing.B) { run(b, testenv.Cassandra(testenv.CassandraURL(b))(b, "store")) })
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// A process starts on a log with timers all over the next year, and fires one that is due in a second.
func BenchmarkAMillionWaitingTimers(b *testing.B) {
	benchmarkStores(b, func(b *testing.B, store eventstore.Store) {
		n, config, first := 1_000_000, newConfig(4), time.Now().Add(2*time.Hour)
		if testing.Short() {
			n = 10_000
		}
		filling := openAlarms(b, store, config)
		stop := filling.own()
		filling.setMany(n, func(i int) time.Time { return first.Add(time.Duration(i) * 30 * time.Second) })
		if verdict, _ := filling.VerifyTimers(b.Context()); !verdict.OK || verdict.Rows != n {
			b.Fatalf("%+v", verdict)
		}
		stop()
		filling.Close()

		for b.Loop() {
			before, reads, key := liveHeap(), &indexReads{Store: store}, testenv.Unique("next")
			p := openAlarms(b, reads, config)
			stop := p.own()
			p.set(key, time.Now().Add(time.Second))
			testenv.Eventually(b, "the ring", func() bool { return len(p.rings(key)) > 0 })
			ring := p.rings(key)[0]
			b.ReportMetric(float64(ring.Now.Sub(ring.Due).Microseconds())/1000, "ms-late")
			b.ReportMetric(float64(reads.rows.Load()), "rows-read")
			b.ReportMetric((liveHeap()-before)/1024, "heap-KiB")
			stop()
			p.Close()
		}
	})
}

// One client sends request after request while the timers fire.
func BenchmarkTenThousandTimersInASecond(b *testing.B) {
	benchmarkStores(b, func(b *testing.B, store eventstore.Store) {
		const n = 10_000
		for b.Loop() {
			var fired atomic.Int64
			p := openAlarms(b, store, newConfig(4), func(t *eventstore.Timer[alarm]) {
				t.Prepare = func(context.Context, eventstore.Firing) (eventstore.Effect[alarm], error) {
					fired.Add(1)
					return nil, nil
				}
			})
			stop, first := p.own(), time.Now().Add(10*time.Second)
			p.setMany(n, func(i int) time.Time { return first.Add(time.Second * time.Duration(i) / n) })
			if time.Until(first) < 2*time.Second {
				b.Fatal("setting the timers took too long")
			}
			time.Sleep(time.Until(first))
			var waits []time.Duration
			for fired.Load() < n || p.events() < 2*n+len(waits) {
				begun := time.Now()
				p.set(testenv.Unique("request"), time.Time{})
				waits = append(waits, time.Since(begun))
			}
			b.ReportMetric(float64(time.Since(first.Add(time.Second)).Milliseconds()), "ms-last-late")
			slices.Sort(waits)
			b.ReportMetric(float64(waits[len(waits)/2].Microseconds())/1000, "ms-median-request")
			b.ReportMetric(float64(waits[len(waits)-1].Microseconds())/1000, "ms-slowest-request")
			stop()
			p.Close()
		}
	})
}
