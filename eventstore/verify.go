package eventstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/eventstore/spill"
	"github.com/chirper/chirper/internal/retry"
)

// VerifyPatience is how long a Verify waits for a read model that is behind and makes no progress.
const VerifyPatience = 20 * time.Second

// A Verdict is the outcome of [Consumer.Verify].
type Verdict struct {
	Name     string   `json:"name"`
	OK       bool     `json:"ok"`
	Rows     int      `json:"rows"`
	Problems []string `json:"problems,omitempty"` // the first few
}

// A Verification is how far a [Consumer.Verify] has come. It first reads the rows, and then folds the log.
type Verification struct {
	Rows   int64 `json:"rows"`   // that it has read
	Folded int64 `json:"folded"` // events
	Events int64 `json:"events"` // in the log
}

// Verify waits until the consumer has caught up, runs its handlers over the whole log, and compares the
// result with its tables. Events may keep coming meanwhile. A reactor need only catch up.
//
// It takes a few megabytes of memory. What it notes of a larger read model goes to a temporary file.
func (c *Consumer) Verify(ctx context.Context) Verdict {
	defer c.verifying.Store(nil)
	v := &comparison{Consumer: c, findings: spill.New[finding](0)}
	err := v.run(ctx)
	return v.problems.Verdict(c.name, v.progress.Rows, errors.Join(err, v.findings.Close()))
}

// catchUp waits for any rebuild to end and for the consumer to reach the heads as they are now, which
// it returns.
func (c *Consumer) catchUp(ctx context.Context) (Offsets, error) {
	heads, err := c.heads(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.checkHistory(ctx); err != nil {
		return nil, err
	}
	var before Offsets
	for moved := time.Now(); retry.Pause(ctx, awaitPoll); {
		at, err := c.progress(ctx)
		stored := at.cursors[at.Newest]
		switch lag := stored.Offsets.lag(heads.Offsets); {
		case err != nil:
			return nil, err
		case lag == 0 && !at.Rebuilding() && at.Schema.Covers(&c.schema):
			return heads.Offsets, nil
		case at.Paused:
			return nil, fmt.Errorf("it is paused, %d events behind", lag)
		case !maps.Equal(stored.Offsets, before):
			before, moved = stored.Offsets, time.Now()
		case time.Since(moved) > VerifyPatience:
			return nil, errors.Join(fmt.Errorf("it is %d events behind and not catching up", lag), at.stuck(heads))
		}
	}
	return nil, ctx.Err()
}

// checkHistory starts the rebuild that is due after a restore, if no worker has noticed yet.
func (c *Consumer) checkHistory(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, VerifyPatience)
	defer cancel()
	at, err := c.progress(ctx)
	if err == nil {
		err = at.cursors[at.Newest].Check(ctx, c.source)
	}
	if c.rebuildAfter(ctx, err, at.Newest) {
		return nil
	}
	return err
}

func (c *Consumer) heads(ctx context.Context) (Cursor, error) {
	ctx, cancel := context.WithTimeout(ctx, storage.Timeout)
	defer cancel()
	return c.source.Heads(ctx)
}
