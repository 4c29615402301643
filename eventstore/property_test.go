package eventstore_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// dice are seeded, and shared by goroutines.
type dice struct {
	mu   sync.Mutex
	rand *rand.Rand
}

func (d *dice) roll(n int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rand.IntN(n)
}

// ambiguous fails a third of all writes, in each way that a caller can't tell apart: the write is lost,
// it is applied, or it is applied long after. Now and then the store is away until writers give up.
func ambiguous(store eventstore.Store, d *dice, late *sync.WaitGroup) eventstore.Store {
	write := func(real func() error) error {
		time.Sleep(time.Duration(d.roll(10)) * time.Millisecond)
		switch d.roll(30) {
		case 0, 1, 2:
		case 3, 4, 5:
			_ = real()
		case 6, 7, 8:
			late.Go(func() {
				time.Sleep(time.Duration(d.roll(300)) * time.Millisecond)
				_ = real()
			})
		case 9:
			if d.roll(2) == 0 {
				_ = real()
			}
			time.Sleep(6 * time.Second)
		default:
			return real()
		}
		return errInjected
	}
	return faultyStore{
		Store: store,
		put:   func(_ string, real func() error) error { return write(real) },
		append: func(real func() ([]byte, error)) ([]byte, error) {
			answers := make(chan []byte, 1)
			if err := write(func() error { held, err := real(); answers <- held; return err }); err != nil {
				return nil, err
			}
			return <-answers, nil
		},
		commits: func(page []eventstore.Commit) ([]eventstore.Commit, error) {
			if d.roll(10) == 0 {
				return nil, errInjected
			}
			return page, nil
		},
	}
}

// Time is simulated, so the waits cost nothing. The seed fixes the faults' sequence, and the scheduler
// varies who meets which.
func TestWritersOnOnePartitionOverAnAmbiguousStore(t *testing.T) {
	const writers, clients, commands = 3, 6, 12
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			if seed > 1 {
				testenv.Slow(t)
			}
			synctest.Test(t, func(t *testing.T) {
				var late sync.WaitGroup
				d := &dice{rand: rand.New(rand.NewPCG(seed, 0))}
				store, config := testenv.SQLite(t)(t, "store"), newConfig(1)
				t.Cleanup(late.Wait)
				var processes []process
				for range writers {
					processes = append(processes, start(t, ambiguous(store, d, &late), config))
				}

				var answers sync.Map
				var all sync.WaitGroup
				for client := range clients {
					all.Go(func() {
						for i := range commands {
							// Long ids make records large enough for snapshots.
							key, id := fmt.Sprint("key", d.roll(2)), fmt.Sprint(client, " ", i, strings.Repeat(".", 600))
							answer := insist(t, d, processes, key, id)
							if again := insist(t, d, processes, key, id); again != answer {
								t.Errorf("a command was answered with %d and then with %d", answer, again)
							}
							answers.Store(id, answer)
							seen, err := eventstore.Read(t.Context(), processes[d.roll(writers)].counters, key, func(n int) int { return n })
							if err == nil && seen < answer {
								t.Errorf("read %d after %d was acknowledged", seen, answer)
							}
						}
					})
				}
				all.Wait()

				for id, total := range wantCounting(t, start(t, store, config), clients*commands) {
					if answer, _ := answers.Load(id); answer != total {
						t.Errorf("command %.8q was answered with %v, and the log says %d", id, answer, total)
					}
				}
			})
		})
	}
}

// insist sends a command to one process after another until it has an answer.
func insist(t *testing.T, d *dice, processes []process, key, id string) int {
	for {
		result, err := eventstore.Execute(t.Context(), processes[d.roll(len(processes))].counters, eventstore.Command{Key: key, ID: id}, count(id))
		if !passing(err) {
			if err != nil {
				t.Error(err)
			}
			return result.Answer
		}
	}
}
