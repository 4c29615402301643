package measure_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/sqlite"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

// filler is an event that no consumer has a handler for.
type filler struct{ Text string }

func (filler) EventType() string { return "Filler" }

func fillLog(b *testing.B, data string, events int) {
	store, err := sqlite.Open(b.Context(), filepath.Join(data, "activity.db"))
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()
	log, err := eventstore.OpenLog(b.Context(), store, eventstore.LogConfig{Name: "activity"})
	if err != nil {
		b.Fatal(err)
	}
	defer log.Close()
	entities := eventstore.NewEntities(log, eventstore.Entity[int]{Events: []eventstore.Payload{filler{}}, Apply: func(n int, _ eventstore.Payload) int { return n }})
	var writers errgroup.Group
	writers.SetLimit(16)
	for i := range events / 10 {
		writers.Go(func() error {
			_, err := eventstore.Execute(b.Context(), entities, eventstore.Command{Key: fmt.Sprint(i)}, func(int) (_ bool, ten []eventstore.Payload, _ error) {
				for range 10 {
					ten = append(ten, filler{strings.Repeat("x", 200)})
				}
				return true, ten, nil
			})
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkExport(b *testing.B) {
	for _, events := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			data := b.TempDir()
			fillLog(b, data, events)
			system := systemtest.StartIn(b, data, "--no-seed")
			system.MustRun(b, "verify")
			for b.Loop() {
				export := system.Command("export")
				if err := export.Run(); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(export.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, "peak-MB")
			}
			b.ReportMetric(megabytes(b, pidsOf(b, system)), "system-MB")
		})
	}
}
