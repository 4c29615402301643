package clients

import (
	"context"
	"slices"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// converse replies, reposts, mutes or blocks. Now and then it tries a session that has ended.
func (d *device) converse(ctx context.Context, user string) {
	either := func(kinds ...history.Kind) history.Kind { return pick(d.rng, kinds) }
	switch roll := d.rng.IntN(100); {
	case roll < 25:
		d.post(ctx, user, d.someChirp())
	case roll < 55:
		d.send(ctx, d.write(either(history.Repost, history.Repost, history.Unrepost), user, d.someChirp()))
	case roll < 65:
		other := d.accounts[(slices.Index(d.accounts, user)+1+d.rng.IntN(len(d.accounts)-1))%len(d.accounts)]
		d.send(ctx, d.write(either(history.Mute, history.Unmute, history.Unmute), user, other))
	case roll < 80:
		// Every block involves the last account, so nothing excuses a refusal among the others. Its two neighbours are
		// spared, as they are the friends that stay.
		foes := []string{d.accounts[len(d.accounts)-1], pick(d.rng, d.accounts[1:len(d.accounts)-2])}
		d.rng.Shuffle(2, func(i, j int) { foes[i], foes[j] = foes[j], foes[i] })
		d.send(ctx, d.write(either(history.Block, history.Unblock), foes[0], foes[1]))
	default:
		d.useEndedSession(ctx)
	}
}
