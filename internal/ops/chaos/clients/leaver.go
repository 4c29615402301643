package clients

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/retry"
)

var listedLeaver = regexp.MustCompile(`,"leaver\d+_\w+"`)

// digestOf leaves the leavers out of a list of friends. Even the response to a repeat hides those who are away by then.
func digestOf(body []byte) uint64 { return history.Digest(listedLeaver.ReplaceAll(body, nil)) }

// leave signs a new account up, leaves its traces in every service, and deletes it. Every other one tries to
// come back, at about the end of the grace period.
func (d *device) leave(ctx context.Context) {
	user := fmt.Sprintf("leaver%d_%s", d.lastID.Add(1), d.run)
	host, _, _ := strings.Cut(d.guestbook, "/")
	post := func(parent string) *history.Op {
		op := d.write(history.Post, user, parent)
		op.Text = fmt.Sprintf("Chirp %d #%s", op.ID, user)
		return op
	}
	if d.join(ctx, user) != nil {
		return
	}
	own := post("")
	if slices.Contains(d.services, "media") {
		own.Picture = d.upload(ctx, user)
	}
	_ = d.inTurn(ctx, own) // Its ticket may have expired.
	err := d.inTurn(ctx, d.write(history.Follow, user, host), d.write(history.Follow, pick(d.rng, d.accounts), user),
		post(d.guestbook), d.write(history.Like, user, d.guestbook), d.write(history.Repost, user, d.guestbook))
	if err != nil {
		return
	}
	d.revoke(ctx, d.write(history.DeleteAccount, user, user))
	if d.rng.IntN(2) == 0 && retry.Pause(ctx, Grace+d.millis(-1500, 200)) {
		_ = d.inTurn(ctx, d.read(history.Reactivate, user, ""))
	}
}
