package eventstore_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/ops/around"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// atEachWrite runs a story again and again. Each time, an owner stops at another of its writes, just before
// or just after it lands. Then a second owner starts, and the first is killed or else goes on a minute later.
func atEachWrite(t *testing.T, killed bool) {
	for point, reached := int64(1), true; reached; point++ {
		synctest.Test(t, func(t *testing.T) {
			store, config, begun := memory.New(), newConfig(1), time.Now()
			client := openAlarms(t, store, config)
			client.setMany(3, func(i int) time.Time { return begun.Add(time.Duration(1+2*i) * time.Second) })

			var armed, stopped atomic.Bool
			var points atomic.Int64
			takeOver, thawed := make(chan struct{}), make(chan struct{})
			halts := func(write bool) bool {
				if write && armed.Load() && points.Add(1) == point {
					stopped.Store(true)
					close(takeOver)
				}
				if stopped.Load() && !killed {
					<-thawed
				}
				return stopped.Load() && killed
			}
			first := openAlarms(t, around.Store(patient{store}, func(op string, call func() error) error {
				write := op == "put" || op == "append"
				if halts(write) || call() != nil || halts(write) {
					return errInjected
				}
				return nil
			}), config, failsOnce(alarmKey(1)))
			armed.Store(true)
			first.own()

			select {
			case <-takeOver:
				openAlarms(t, store, config).own()
			case <-time.After(10 * time.Second):
				reached = false
				armed.Store(false)
			}
			time.Sleep(time.Minute)
			close(thawed)
			time.Sleep(10 * time.Second)
			for i := range 3 {
				client.wantRing(alarmKey(i), begun.Add(time.Duration(1+2*i)*time.Second), time.Second)
			}
			if !reached && point < 20 {
				t.Errorf("the story has only %d points to stop at", point)
			}
		})
	}
}

// A patient store takes a write however late it comes, as a database does from a process that was frozen.
type patient struct{ eventstore.Store }

func (s patient) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	return s.Store.Append(context.WithoutCancel(ctx), slot, data)
}

func (s patient) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return s.Store.Put(context.WithoutCancel(ctx), table, rows)
}

func failsOnce(key string) func(*eventstore.Timer[alarm]) {
	var failed atomic.Bool
	return func(t *eventstore.Timer[alarm]) {
		t.Prepare = func(_ context.Context, f eventstore.Firing) (eventstore.Effect[alarm], error) {
			if f.Key == key && !failed.Swap(true) {
				return nil, eventstore.ErrNotYet
			}
			return nil, nil
		}
	}
}

func TestATimerFiresOnceWhereverItsOwnerIsKilled(t *testing.T) { atEachWrite(t, true) }
func TestATimerFiresOnceWhereverItsOwnerFreezes(t *testing.T)  { atEachWrite(t, false) }

// The fast owner leaves its cursor in the future, and a timer that it has put off until then.
func TestAnOwnerIsOnTimeAfterOneWhoseClockWasAhead(t *testing.T) {
	for _, skew := range []time.Duration{30 * time.Second, 3 * time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			store, config, begun := memory.New(), newConfig(1), time.Now()
			fast := openAlarms(t, store, config, func(t *eventstore.Timer[alarm]) {
				t.Prepare = func(context.Context, eventstore.Firing) (eventstore.Effect[alarm], error) {
					return nil, eventstore.ErrNotYet
				}
			}).skewed(skew)
			stop := fast.own()
			fast.set("put off", begun.Add(10*time.Second))
			time.Sleep(5 * time.Second)
			stop()

			p := openAlarms(t, store, config)
			p.own()
			p.set("new", begun.Add(10*time.Second))
			time.Sleep(2 * time.Minute)
			p.wantRing("new", begun.Add(10*time.Second), time.Second)
			p.wantRing("put off", begun.Add(10*time.Second), min(skew, time.Minute))
		})
	}
}

func TestATimerWaitsForAClockThatIsSetBackAsItFires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var behind atomic.Int64
		p := openAlarms(t, memory.New(), newConfig(1), func(t *eventstore.Timer[alarm]) {
			t.Prepare = func(context.Context, eventstore.Firing) (eventstore.Effect[alarm], error) {
				behind.Store(int64(20 * time.Second))
				return nil, nil
			}
		})
		eventstore.SetTimerClock(p.alarms, func() time.Time { return time.Now().Add(-time.Duration(behind.Load())) })
		p.own()
		due := time.Now().Add(time.Second)
		p.set("key", due)
		time.Sleep(time.Minute)
		p.wantRing("key", due, time.Second)
	})
}

// Alarms are set, moved and switched off, while owners with clocks of their own come and go. Their store
// is slow, and loses calls and answers.
func TestTimersUnderEveryFaultAtOnce(t *testing.T) {
	for seed := range uint64(10) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var mu sync.Mutex
				source := rand.New(rand.NewPCG(seed, 0))
				random := func(n int) int { mu.Lock(); defer mu.Unlock(); return source.IntN(n) }
				upTo := func(d time.Duration) time.Duration { return d * time.Duration(random(1000)) / 1000 }

				store, config := memory.New(), newConfig(2)
				client := openAlarms(t, store, config)
				var faulty atomic.Bool
				flaky := around.Store(patient{store}, func(_ string, call func() error) error {
					if !faulty.Load() {
						return call()
					} else if random(100) == 0 {
						time.Sleep(upTo(20 * time.Second))
					}
					if random(20) == 0 || call() != nil || random(20) == 0 {
						return errInjected
					}
					return nil
				})
				var owners []alarmProcess
				for _, skew := range []time.Duration{0, 3 * time.Second, -20 * time.Second, 2 * time.Hour} {
					owners = append(owners, openAlarms(t, flaky, config).skewed(skew))
				}
				faulty.Store(true)

				var terms sync.WaitGroup
				for range 200 {
					at := time.Now().Add(upTo(15 * time.Second))
					if random(8) == 0 {
						at = time.Time{}
					}
					if client.set(alarmKey(random(100)), at); random(8) == 0 {
						stop, term := owners[random(len(owners))].own(), upTo(8*time.Second)
						terms.Go(func() { time.Sleep(term); stop() })
					}
					time.Sleep(upTo(time.Second))
				}
				terms.Wait()
				faulty.Store(false)
				client.own()
				time.Sleep(2 * time.Minute)
				if rings := wantAllRung(t, client); rings < 50 {
					t.Errorf("only %d rang", rings)
				}
			})
		})
	}
}

func TestTwoOwnersAndCancelsThatRaceThem(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		const n = 200
		config := newConfig(2)
		a, b := openAlarms(t, store, config), openAlarms(t, store, config)
		a.own()
		b.own()
		due := time.Now().Add(500 * time.Millisecond)
		a.setMany(n, func(int) time.Time { return due })
		var cancels sync.WaitGroup
		var inTime [n]bool
		for i := range n / 2 {
			cancels.Go(func() {
				time.Sleep(time.Until(due.Add(time.Duration(i-10) * time.Millisecond))) // They are spread over the firing.
				inTime[i] = b.set(alarmKey(i), time.Time{})
			})
		}
		cancels.Wait()
		rings := 0
		for _, cancelled := range inTime {
			if !cancelled {
				rings++
			}
		}
		a.awaitEvents(n + n/2 + rings)
		if got := wantAllRung(t, a); got != rings {
			t.Errorf("%d rang, and %d were not cancelled in time", got, rings)
		}
	})
}
