package eventstore_test

import (
	"bytes"
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

// Simulated time starts on the hour, where the index goes from one key to the next.
func TestATimerFiresOnceWithinASecondAndNeverEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, begun := openAlarms(t, memory.New(), newConfig(2), func(t *eventstore.Timer[alarm]) { t.Name = ` an "odd" name` }), time.Now()
		p.own()
		after := []time.Duration{0, time.Nanosecond, 1500 * time.Microsecond, time.Minute, time.Hour - time.Millisecond, time.Hour, time.Hour + time.Second}
		p.setMany(len(after), func(i int) time.Time { return begun.Add(after[i]) })
		p.set("overdue", begun.AddDate(-40, 0, 0))
		p.set("far off", begun.AddDate(5000, 0, 0))
		time.Sleep(time.Second)
		if len(p.rings("overdue")) != 1 {
			t.Error("a time in the past did not mean at once")
		}
		time.Sleep(time.Hour + time.Minute)
		for i := range after {
			p.wantRing(alarmKey(i), begun.Add(after[i]), time.Second)
		}
		p.wantSilence("far off")
	})
}

func TestATimerFollowsItsState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, begun := openAlarms(t, memory.New(), newConfig(1)), time.Now()
		p.own()
		moves := map[string]time.Time{"sooner": begun.Add(10 * time.Second), "later": begun.Add(2 * time.Minute), "off": {}}
		for key, to := range moves {
			p.set(key, begun.Add(time.Minute))
			time.Sleep(time.Second)
			p.set(key, to)
		}
		time.Sleep(3 * time.Minute)
		p.wantRing("sooner", moves["sooner"], time.Second)
		p.wantRing("later", moves["later"], time.Second)
		p.wantSilence("off")
	})
}

func TestATimerWhoseStateStaysDueFiresOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		due := time.Now().Add(time.Second)
		p := openAlarms(t, memory.New(), newConfig(1), func(t *eventstore.Timer[alarm]) { t.Due = func(alarm) time.Time { return due } })
		p.own()
		p.set("key", due)
		time.Sleep(time.Minute)
		p.wantRing("key", due, time.Second)
	})
}

func TestACancelThatComesAsTheTimerFiresWins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p alarmProcess
		var cancelled atomic.Bool
		p = openAlarms(t, memory.New(), newConfig(1), func(t *eventstore.Timer[alarm]) {
			t.Prepare = func(_ context.Context, f eventstore.Firing) (eventstore.Effect[alarm], error) {
				cancelled.Store(p.set(f.Key, time.Time{}))
				return nil, nil
			}
		})
		p.own()
		p.set("key", time.Now().Add(time.Second))
		time.Sleep(time.Minute)
		if p.wantSilence("key"); !cancelled.Load() {
			t.Error("the cancel did not find the alarm waiting")
		}
	})
}

func TestATimerThatWaitsFailsOrHangsHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		due := time.Now().Add(time.Second)
		fixed := due.Add(80 * time.Second)
		p := openAlarms(t, memory.New(), newConfig(1), func(t *eventstore.Timer[alarm]) {
			t.Prepare = func(ctx context.Context, f eventstore.Firing) (eventstore.Effect[alarm], error) {
				switch broken := f.Now.Before(fixed); {
				case broken && f.Key == "waits":
					return nil, eventstore.ErrNotYet
				case broken && f.Key == "panics":
					panic("a bug")
				case broken && f.Key == "hangs":
					<-ctx.Done()
					return nil, ctx.Err()
				case f.Key == "replaced":
					return func(alarm, eventstore.Firing) []eventstore.Payload { return []eventstore.Payload{alarmSet{}} }, nil
				}
				return nil, nil
			}
		})
		p.own()
		for _, key := range []string{"waits", "panics", "hangs", "replaced", "with them"} {
			p.set(key, due)
		}
		p.set("after them", due.Add(time.Millisecond))
		time.Sleep(5 * time.Minute)
		p.wantRing("with them", due, time.Second)
		p.wantRing("after them", due.Add(time.Millisecond), time.Second)
		p.wantRing("waits", due, 90*time.Second)
		p.wantRing("panics", due, 90*time.Second)
		p.wantRing("hangs", due, 150*time.Second)
		p.wantSilence("replaced")
		wantAllRung(t, p)
	})
}

func TestTimersSurviveExportAndImport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config, begun := memory.New(), newConfig(2), time.Now()
		p := openAlarms(t, store, config)
		stop := p.own()
		due := map[string]time.Time{"rang": begun.Add(time.Second), "due meanwhile": begun.Add(time.Minute), "waits": begun.Add(3 * time.Minute)}
		for key, at := range due {
			p.set(key, at)
		}
		time.Sleep(10 * time.Second)
		var file bytes.Buffer
		check(t, eventstore.Export(t.Context(), &file, map[string]eventstore.Store{config.Name: store}, func(int64) {}))
		stop()

		time.Sleep(110 * time.Second)
		store = memory.New()
		check(t, importInto(t, store, config.Name, file.String()))
		p = openAlarms(t, store, config)
		p.own()
		time.Sleep(2 * time.Minute)
		p.wantRing("rang", due["rang"], time.Second)
		p.wantRing("due meanwhile", due["due meanwhile"], time.Minute+time.Second)
		p.wantRing("waits", due["waits"], time.Second)
	})
}

// indexApart keeps the timers' table in a store of its own.
type indexApart struct {
	eventstore.Store
	index eventstore.Store
}

func (s indexApart) of(table string) eventstore.Store {
	if table == "timers" {
		return s.index
	}
	return s.Store
}

func (s indexApart) CreateTable(ctx context.Context, name string) error {
	return s.of(name).CreateTable(ctx, name)
}

func (s indexApart) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return s.of(table.Name).Put(ctx, table, rows)
}

func (s indexApart) Get(ctx context.Context, table eventstore.TableID, keys, sorts []string) ([]eventstore.Row, error) {
	return s.of(table.Name).Get(ctx, table, keys, sorts)
}

func (s indexApart) Scan(ctx context.Context, table eventstore.TableID, keys []string, r eventstore.Range) ([]eventstore.Row, error) {
	return s.of(table.Name).Scan(ctx, table, keys, r)
}

// A backup that was taken table by table may have an index that is newer than its log.
func TestAFiringThatARestoreUndidHappensAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config, due := indexApart{memory.New(), memory.New()}, newConfig(1), time.Now().Add(time.Second)
		p := openAlarms(t, store, config)
		p.set("key", due)
		var file bytes.Buffer
		check(t, eventstore.Export(t.Context(), &file, map[string]eventstore.Store{config.Name: store}, func(int64) {}))
		stop := p.own()
		time.Sleep(10 * time.Second)
		stop()

		store.Store = memory.New()
		check(t, importInto(t, store, config.Name, file.String()))
		p = openAlarms(t, store, config)
		p.set("fills the slot of the firing", time.Time{})
		p.own()
		time.Sleep(time.Second)
		p.wantRing("key", due, 10*time.Second)
	})
}

func TestANewVersionLooksAtEveryEntityAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, config, due := memory.New(), newConfig(1), time.Now().Add(time.Minute)
		old := openAlarms(t, store, config, func(t *eventstore.Timer[alarm]) {
			t.Version, t.Due = "a day later", func(a alarm) time.Time { return a.At.AddDate(0, 0, 1) }
		})
		stop := old.own()
		old.set("key", due)
		time.Sleep(10 * time.Second)
		stop()
		p := openAlarms(t, store, config)
		p.own()
		time.Sleep(time.Minute)
		p.wantRing("key", due, time.Second)
	})
}

func TestVerifyNamesATimerThatTheIndexLacks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var losing atomic.Bool
		p := openAlarms(t, faultyStore{Store: memory.New(), put: func(table string, real func() error) error {
			if table == "timers" && losing.Load() {
				return nil
			}
			return real()
		}}, newConfig(2))
		p.own()
		tomorrow := time.Now().AddDate(0, 0, 1)
		p.setMany(10, func(int) time.Time { return tomorrow })
		p.set(alarmKey(0), time.Time{})
		if verdict, _ := p.VerifyTimers(t.Context()); !verdict.OK || verdict.Rows != 9 {
			t.Errorf("a sound index: %+v", verdict)
		}
		losing.Store(true)
		p.set("lost", tomorrow)
		if verdict, _ := p.VerifyTimers(t.Context()); verdict.OK || !strings.Contains(verdict.Problems[0], `the timer "ring" of "lost"`) {
			t.Errorf("an index that lost a write: %+v", verdict)
		}
	})
}

// Each commit takes 10 ms, and a writer's queue has room for a third of the timers.
func TestManyTimersAtOnceLeaveRoomForRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const n = 3000
		p := openAlarms(t, faultyStore{Store: memory.New(), append: func(real func() ([]byte, error)) ([]byte, error) {
			time.Sleep(10 * time.Millisecond)
			return real()
		}}, newConfig(1))
		p.own()
		due := time.Now().Add(5 * time.Second)
		p.setMany(n, func(int) time.Time { return due })
		time.Sleep(time.Until(due))
		var requests sync.WaitGroup
		for range 200 {
			requests.Go(func() {
				begun := time.Now()
				if p.set("a request", time.Time{}); time.Since(begun) > 30*time.Millisecond {
					t.Errorf("a request waited for %v", time.Since(begun))
				}
			})
			time.Sleep(5 * time.Millisecond)
		}
		requests.Wait()
		if rings := wantAllRung(t, p); rings != n {
			t.Errorf("%d rang within a second", rings)
		}
	})
}
