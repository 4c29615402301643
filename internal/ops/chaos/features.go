package chaos

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/retry"
)

// eraseAgain does what an operator must after a restore: it erases once more the accounts that a restore may have
// brought back. A running system's grace period is too long to wait for, so there it also cuts that short.
func (r *run) eraseAgain(ctx context.Context) error {
	r.history.Horizon = time.Now().Add(clients.Grace)
	if err := r.readLogs(ctx); err != nil {
		return err
	}
	r.history.Forced = check.ToEraseAgain(&r.history, r.logs)
	for _, user := range r.history.Forced {
		if _, err := r.operator.Retry(ctx, r.operator.request(http.MethodPost, "users/"+user+"/erase?force=true", nil), nil); err != nil {
			return err
		}
	}
	return nil
}

// awaitTimers waits for the work that no consumer's lag shows: timers, and the sagas that they start.
func (r *run) awaitTimers(ctx context.Context) error {
	return until(ctx, func() error {
		if err := r.readLogs(ctx); err != nil {
			return err
		}
		h := &r.history
		if failed := check.First([]check.Result{check.Timers(h, r.logs), check.Erasure(h, r.logs), check.Pictures(h, r.logs)}); failed != nil {
			retry.Pause(ctx, time.Second) // Each look reads all the logs.
			return fmt.Errorf("the check %q does not come right: %s", failed.Name, failed.Violations[0])
		}
		return nil
	})
}

// lookAgain tries each ended session and each picture, in the processes that were started last.
func (r *run) lookAgain(ctx context.Context) error {
	err := errors.Join(r.crowd.UseEndedSessions(ctx), r.crowd.ReadPictures(ctx, r.ends()))
	r.history.Ops = r.crowd.Ops()
	return err
}

func (r *run) checkFeatures() []check.Result {
	if r.Basic {
		return nil
	}
	h := &r.history
	results := []check.Result{check.Revocation(h), check.Timers(h, r.logs), check.Erasure(h, r.logs), check.Blocks(h, r.logs)}
	if slices.Contains(r.Logs, "media") {
		results = append(results, check.Pictures(h, r.logs))
	}
	return results
}
