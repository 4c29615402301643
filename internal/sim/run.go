package sim

import (
	"log"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos"
	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/internal/stores"
)

// searchTime is the real time that the check of linearizability may take.
const searchTime = 5 * time.Minute

// Run carries out one run, and keeps its files in a folder that exists.
func Run(t *testing.T, config Config, dir string) *Outcome {
	t.Helper()
	for _, guest := range config.Guests {
		if stores.CheckName(guest.Name) != nil || guest.Name == gatewayName || slices.Contains(builtIn, guest.Name) {
			t.Fatalf("a service's name is lower-case letters and digits, and not that of a built-in one, unlike %q", guest.Name)
		}
	}
	defer takeOverProcess()()
	o := &Outcome{Config: config, Faults: map[string]int{}}
	dog, done := new(watchdog), make(chan struct{})
	defer close(done)
	go dog.watch(config.Seed, done)
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(config, dir, dog)
		defer w.end()
		w.people.enter()
		began := time.Now()
		plan := func(shape schedule.Shape) []schedule.Fault {
			day := config.Plan(config.Seed<<8+uint64(len(o.Days)), config.Day, shape)
			o.Days = append(o.Days, day)
			return day
		}
		run := chaos.Config{Seed: config.Seed, Duration: config.Day, Logs: logs, Out: dir, Plan: plan, Say: func(string) {}}
		var err error
		if o.Record, err = chaos.Simulate(t.Context(), run, w.simulation()); err != nil {
			o.Results = append(o.Results, check.Result{Name: "start"})
			o.Results[0].Fail(nil, "%v", err)
		}
		o.Simulated = time.Since(began)
		o.count(w.struck)
	})
	o.Results = append(o.Results, check.Linearizable(o.History, searchTime))
	return o
}

var running sync.Mutex

// takeOverProcess lets one run at a time have what the simulated processes share. One thread is enough, since
// time moves only when every goroutine waits, and waking a second thread costs more than it gains.
func takeOverProcess() (giveBack func()) {
	running.Lock()
	threads, logger, flags := runtime.GOMAXPROCS(1), slog.Default(), log.Flags()
	slog.SetDefault(slog.New(slog.NewTextHandler(output{}, &slog.HandlerOptions{ReplaceAttr: withoutTime})))
	settings.Process.Reset()
	collectAt := debug.SetGCPercent(400)
	return func() {
		settings.Process.Reset()
		slog.SetDefault(logger)
		log.SetOutput(os.Stderr) // SetDefault has changed package log too, and doesn't change it back.
		log.SetFlags(flags)
		runtime.GOMAXPROCS(threads)
		debug.SetGCPercent(collectAt)
		running.Unlock()
	}
}

// output gives each line to the process that logs it.
type output struct{}

func (output) Write(line []byte) (int, error) {
	if p := current(); p != nil {
		p.say(string(line[:len(line)-1]))
	}
	return len(line), nil
}

func withoutTime(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}
