package eventstore

import (
	"context"
	"errors"
	"slices"

	"github.com/chirper/chirper/internal/retry"
)

// This file is a consumer's part in an erasure. Its handlers drop the rows. What is left is the bytes
// of those rows in the store's files, its old generations, and errors that may quote an event.

const erasedError = "the error was erased with its event"

// keepScrubber finishes any scrub that a crash cut short, and stays ready for the next.
func (c *Consumer) keepScrubber(ctx context.Context) {
	if len(c.schema.Tables) > 0 {
		_, release := useScrubber(c.store)
		defer release()
		<-ctx.Done()
	}
}

// afterErasures follows a batch that had such events, once its rows are stored and before its offset is.
func (c *Consumer) afterErasures(ctx context.Context, erasures []Event) error {
	redact := func(f Failure) (_ Failure, changed bool) {
		erased := f.ID != "" && f.Error != erasedError && slices.ContainsFunc(erasures, func(e Event) bool {
			return f.Partition == e.Partition && f.Offset < e.Offset && (f.Key == e.Key || f.Key == "") // Format 1 kept no key.
		})
		if erased {
			f.Error = erasedError
		}
		return f, erased
	}
	if last := c.lastError.Load(); last != nil {
		if f, changed := redact(*last); changed {
			c.lastError.CompareAndSwap(last, &f)
		}
	}
	redacted, err := c.control.Redact(ctx, storeAdapter{c.store}, redact)
	if err != nil || !redacted && len(c.schema.Tables) == 0 {
		return err
	}
	scrubber, release := useScrubber(c.store)
	defer release()
	return scrubber.Request(ctx)
}

// dropErased returns when no generation has a row that events up to now would overwrite.
func (c *Consumer) dropErased(ctx context.Context) error {
	if _, err := c.catchUp(ctx); err != nil {
		return err
	}
	state, err := c.control.Read(ctx)
	for err == nil && state.Oldest < state.Serving { // Another process may still be reading the old one.
		if !retry.Pause(ctx, pollInterval/4) {
			return ctx.Err()
		}
		state, err = c.control.Read(ctx)
	}
	for generation := 0; generation < state.Oldest && err == nil; generation++ { // A process that was frozen may have written to it since.
		for _, table := range c.schema.Tables {
			err = errors.Join(err, c.store.Drop(ctx, TableID{table, generation}))
		}
	}
	return err
}

// Erases reports whether an event redacts an earlier one. Those of one command have the same time.
func (sourceAdapter) Erases(e Event) func(earlier Event) bool {
	if !e.Erases {
		return nil
	}
	return func(earlier Event) bool { return earlier.Key == e.Key && !earlier.Time.Equal(e.Time) }
}
