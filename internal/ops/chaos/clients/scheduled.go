package clients

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/retry"
)

// ExpectNight has some chirps scheduled for a night that is to come, or for the morning after. Zero ends that.
func (c *Crowd) ExpectNight(length time.Duration) { c.night.Store(int64(length)) }

// scheduleChirp cancels every other one, most of them just as their time comes.
func (d *device) scheduleChirp(ctx context.Context) {
	user := pick(d.rng, d.accounts)
	op := d.write(history.Schedule, user, user+"/"+uuid.NewString())
	op.At = time.Now().Add(d.millis(200, 2000)).UTC()
	if night := time.Duration(d.night.Load()); night > 0 && d.rng.IntN(3) == 0 {
		op.At = op.At.Add(pick(d.rng, []time.Duration{night / 2, night}))
		_ = d.inTurn(ctx, op)
		return
	}
	if d.inTurn(ctx, op) != nil || d.rng.IntN(2) == 0 {
		return
	}
	retry.Pause(ctx, time.Until(op.At)+pick(d.rng, []time.Duration{-time.Second, d.millis(-30, 30), d.millis(-100, 100)}))
	_ = d.inTurn(ctx, d.write(history.Cancel, user, op.Target))
}
