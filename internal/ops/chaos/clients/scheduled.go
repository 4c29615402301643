package clients

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/retry"
)

// scheduleChirp cancels every other one, most of them just as their time comes.
func (d *device) scheduleChirp(ctx context.Context) {
	user := pick(d.rng, d.accounts)
	op := d.write(history.Schedule, user, user+"/"+uuid.NewString())
	op.At = time.Now().Add(d.millis(200, 2000)).UTC()
	if d.inTurn(ctx, op) != nil || d.rng.IntN(2) == 0 {
		return
	}
	retry.Pause(ctx, time.Until(op.At)+pick(d.rng, []time.Duration{-time.Second, d.millis(-30, 30), d.millis(-100, 100)}))
	_ = d.inTurn(ctx, d.write(history.Cancel, user, op.Target))
}
