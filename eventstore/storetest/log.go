package storetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
)

// together runs n calls at once and returns what they returned.
func together(t *testing.T, n int, call func(i int) (string, error)) []string {
	results := make([]string, n)
	var group errgroup.Group
	for i := range n {
		group.Go(func() (err error) {
			for range 20 { // Contention may time out, and callers try again.
				if results[i], err = call(i); !errors.Is(err, eventstore.ErrUnavailable) {
					break
				}
			}
			return err
		})
	}
	check(t, group.Wait())
	return results
}

func testStartTogether(t *testing.T, open func() (eventstore.Store, error)) {
	epochs := together(t, 6, func(int) (string, error) {
		store, err := open()
		if err != nil {
			return "", err
		}
		defer store.Close()
		log, err := eventstore.OpenLog(t.Context(), store, eventstore.LogConfig{Name: "together"})
		if err != nil {
			return "", err
		}
		defer log.Close()
		heads, err := log.Heads(t.Context())
		return heads.Epoch, err
	})
	if distinct := slices.Compact(epochs); len(distinct) != 1 || distinct[0] == "" {
		t.Errorf("the processes opened the epochs %q; want one", distinct)
	}
}

func testSlotIsFilledOnce(t *testing.T, store eventstore.Store) {
	slot := eventstore.Slot{Log: "contested", Number: 1}
	held := together(t, 8, func(i int) (string, error) {
		data, err := store.Append(t.Context(), slot, fmt.Appendf(nil, `{"writer":%d}`, i))
		return string(data), err
	})
	check(t, store.Settle(t.Context(), slot))
	stored, err := store.Commits(t.Context(), slot, 10)
	check(t, err)
	if len(stored) != 1 || !slices.Equal(slices.Compact(held), []string{string(stored[0].Data)}) {
		t.Errorf("the writers were told %q, and the store has %d commits", held, len(stored))
	}
}

func testCommitsInOrder(t *testing.T, store eventstore.Store) {
	fill := func(log string, partition int, number int64) {
		_, err := store.Append(t.Context(), eventstore.Slot{Log: log, Partition: partition, Number: number}, fmt.Appendf(nil, `"%s %d %d é"`, log, partition, number))
		check(t, err)
	}
	fill("other", 0, 1)
	fill("ordered", 1, 1)
	for number := range int64(11) {
		fill("ordered", 0, number+1)
	}
	for next := int64(2); ; {
		page, err := store.Commits(t.Context(), eventstore.Slot{Log: "ordered", Number: next}, 2)
		check(t, err)
		if len(page) > 2 || len(page) == 0 && next != 12 {
			t.Fatalf("got %d commits from slot %d of 11, with a limit of 2", len(page), next)
		} else if len(page) == 0 {
			return
		}
		for _, c := range page {
			if want := fmt.Sprintf(`"ordered 0 %d é"`, next); c.Number != next || string(c.Data) != want {
				t.Fatalf("got slot %d with %s; want %s", c.Number, c.Data, want)
			}
			next++
		}
	}
}

type ticked struct{}

func (ticked) EventType() string { return "Ticked" }

// Commits have from 0 to 3 events, so offsets fall at their starts, in their middles and between them.
func testResumeFromEveryOffset(t *testing.T, store eventstore.Store) {
	ctx, config := t.Context(), eventstore.LogConfig{Name: "resumed", Partitions: 1}
	writer, err := eventstore.OpenLog(ctx, store, config)
	check(t, err)
	clocks := eventstore.NewEntities(writer, eventstore.Entity[int]{Events: []eventstore.Payload{ticked{}}, Apply: func(n int, _ eventstore.Payload) int { return n }})
	var head int64
	for _, events := range []int{0, 3, 1, 0, 0, 2, 3, 0, 1, 1, 3, 0} {
		result, err := eventstore.Execute(ctx, clocks, eventstore.Command{Key: "clock"}, func(int) (int, []eventstore.Payload, error) {
			return 0, slices.Repeat([]eventstore.Payload{ticked{}}, events), nil
		})
		check(t, err)
		head = result.Offset
	}
	writer.Close()

	// The first to open indexes what it finds, so the second has nothing in memory and must use the store.
	for range 2 {
		log, err := eventstore.OpenLog(ctx, store, config)
		check(t, err)
		for after := range head {
			next := after + 1
			err := log.Follow(ctx, eventstore.Cursor{Offsets: eventstore.Offsets{0: after}}, func(events []eventstore.Event) error {
				for _, e := range events {
					if e.Offset != next {
						return fmt.Errorf("resuming after %d, got offset %d where %d is due", after, e.Offset, next)
					}
					next++
				}
				if next > head {
					return context.Canceled
				}
				return nil
			})
			if !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
		}
		log.Close()
	}
}
