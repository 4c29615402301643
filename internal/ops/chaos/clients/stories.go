package clients

import (
	"context"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/retry"
)

// Grace is the grace period that the stories are paced for.
const Grace = 3 * time.Second

// storyTimeout is how long a story may go on once all is repaired.
const storyTimeout = 90 * time.Second

// A story is a series of operations, each of which needs the one before. It waits out every outage, and ends early
// if one is turned down. The record shows whether that was right.
type story func(*device, context.Context)

func (c *Crowd) stories() []story {
	if c.Basic {
		return nil
	}
	all := []story{(*device).endSession, (*device).scheduleChirp, (*device).scheduleChirp, (*device).leave, (*device).leave, (*device).lurk}
	if slices.Contains(c.services, "media") {
		all = append(all, (*device).showPicture)
	}
	return all
}

// repeat tells a story at least once, and again until stop is closed.
func (d *device) repeat(ctx context.Context, stop <-chan struct{}, tell story) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		<-stop
		retry.Pause(ctx, storyTimeout)
		cancel()
	}()
	for {
		tell(d, ctx)
		select {
		case <-stop:
			return
		case <-ctx.Done():
			return
		case <-time.After(d.millis(100, 600)):
		}
	}
}
