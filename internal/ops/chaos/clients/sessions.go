package clients

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// nomad is the account that keeps signing in and out.
func (c *Crowd) nomad() string { return "nomad_" + c.run }

var waysToEnd = []history.Kind{history.SignOut, history.EndOthers, history.ChangePassword, history.ResetPassword, history.Suspend}

// endSession starts a session, and ends it in one of those ways. It first ends any suspension, since even an
// earlier one may have arrived late, or come back with a restore.
func (d *device) endSession(ctx context.Context) {
	signIn := func() *history.Op {
		op := d.read(history.SignIn, d.nomad(), "")
		op.Target = fmt.Sprint("session-", op.ID)
		return op
	}
	first := signIn()
	steps := []*history.Op{d.read(history.Unsuspend, first.User, ""), first}
	end := d.read(pick(d.rng, waysToEnd), first.User, first.Target)
	switch end.Kind {
	case history.EndOthers:
		second := signIn()
		steps, end.Text = append(steps, second), second.Target
	case history.ResetPassword:
		steps = append(steps, d.read(history.MakeResetLink, first.User, first.Target))
	}
	if d.inTurn(ctx, steps...) == nil {
		d.revoke(ctx, end)
	}
}

// RegainAccount has the nomad come back from a suspension, and reset its password. During faults either may be refused.
func (c *Crowd) RegainAccount(ctx context.Context) error {
	step := func(kind history.Kind) *history.Op { return c.read(kind, c.nomad(), "last session") }
	return c.inTurn(ctx, step(history.Suspend), step(history.Unsuspend), step(history.SignIn), step(history.MakeResetLink), step(history.ResetPassword))
}

// revoke sends what ends a session. From then on, devices try to use that session.
func (d *device) revoke(ctx context.Context, end *history.Op) {
	_, _ = d.complete(ctx, end) // After a lost response, the repeat may find its own token ended.
	d.mu.Lock()
	d.ended = append(d.ended, end)
	d.mu.Unlock()
	d.try(ctx, d.read(history.UseSession, end.User, end.Target), 2*time.Second)
}

// useEndedSession takes one of the latest few, which a restart or a restore is most likely to forget.
func (d *device) useEndedSession(ctx context.Context) {
	d.mu.Lock()
	latest := d.ended[max(0, len(d.ended)-8):]
	d.mu.Unlock()
	if len(latest) > 0 {
		end := pick(d.rng, latest)
		d.try(ctx, d.read(history.UseSession, end.User, end.Target), 2*time.Second)
	}
}

// UseEndedSessions tries each at each gateway, once the crowd has stopped.
func (c *Crowd) UseEndedSessions(ctx context.Context) error {
	for _, end := range c.ended {
		for gateway := range c.api.gateways {
			op := c.read(history.UseSession, end.User, end.Target)
			op.Gateway, op.Last = gateway+1, true
			if res, err := c.complete(ctx, op); err != nil && res.Status != http.StatusUnauthorized {
				return err
			}
		}
	}
	return nil
}
