package bench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/ops/bench/load"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

const likesPerSecond = 200

// cost counts what the whole system does for a like: its commit, every projection's rows, and its notification.
func (b *bench) cost(ctx context.Context) (func(context.Context) error, error) {
	if err := b.populate(ctx); err != nil {
		return nil, err
	}
	b.warmUp(ctx, 2, 8, b.likeAny)

	return func(ctx context.Context) error {
		streams, err := b.streamsOfActivity(ctx)
		if err != nil {
			return err
		}
		b.record("streams that activity holds", streams, "", atMost(3))

		if _, err := b.settle(ctx); err != nil {
			return err
		}
		before, err := b.storeCalls(ctx)
		if err != nil {
			return err
		}
		likes := b.count(load.Open(ctx, float64(b.scaled(likesPerSecond)), b.Duration, b.likeAny))
		time.Sleep(time.Second) // for the last rows, notifications and offsets
		after, err := b.storeCalls(ctx)
		if err == nil {
			after, err = b.recountIfBehind(ctx, after)
		}
		b.record("store statements for a like", (after-before)/float64(max(1, len(likes.Took))), "", atMost(7))
		return err
	}, nil
}

func (b *bench) storeCalls(ctx context.Context) (float64, error) {
	return b.metric(ctx, "chirper_store_calls_total", b.Services...)
}

// recountIfBehind counts again, at the end, if a consumer still lags. Asking whether one does takes about two
// hundred statements, which is why the first count comes before.
func (b *bench) recountIfBehind(ctx context.Context, count float64) (float64, error) {
	if _, behind, err := b.lag(ctx); err != nil || behind == "" {
		return count, err
	}
	if _, err := b.settle(ctx); err != nil {
		return 0, err
	}
	return b.storeCalls(ctx)
}

// streamsOfActivity is how many sockets the other services lose when activity is killed.
func (b *bench) streamsOfActivity(ctx context.Context) (float64, error) {
	open := func() (float64, error) {
		time.Sleep(b.Duration / 5) // for streams that are closing
		return b.metric(ctx, "chirper_open_sockets", friendapi.Log, chirpapi.Log, likeapi.Log)
	}
	with, err := open()
	if err != nil {
		return 0, err
	}
	b.own.kill(activityapi.Log)
	without, err := open()
	if err == nil {
		err = b.own.restart(ctx, activityapi.Log)
	}
	return with - without, err
}

// viral likes one chirp at a steady rate, while the page of each of its author's followers is open.
func (b *bench) viral(ctx context.Context) (func(context.Context) error, error) {
	return func(ctx context.Context) error {
		if err := b.own.restart(ctx, firstGateway, secondGateway, activityapi.Log); err != nil {
			return err
		}
		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		rate, id := float64(b.scaled(likesPerSecond)), uuid.NewString()
		if err := b.postAs(ctx, b.own.signIn(star), id); err != nil {
			return err
		}

		pages := make([]atomic.Pointer[[]byte], b.scaled(10_000)) // the last count that each was sent
		err := b.inParallel(ctx, "sockets open", len(pages), 16, func(_ context.Context, i int) error {
			return listen(ctx, b.own.gateways[i%2], b.own.signIn(fan(i)), "updates", func(frame []byte) {
				if bytes.Contains(frame, []byte(`"kind":"likes"`)) {
					pages[i].Store(&frame)
				}
			})
		})
		if err != nil {
			return err
		}

		var likers atomic.Int64
		likes := b.count(load.Open(ctx, rate, b.Duration, func(ctx context.Context) error {
			liker := fan(int(likers.Add(1)))
			header := http.Header{"Friend-Token": {b.own.keys.Friend(liker, star, time.Now()).Token}}
			_, err := b.ask(ctx, b.own.signIn(liker), http.MethodPut, "/api/chirps/"+chirpapi.Key(star, id)+"/likes/"+liker, header, nil, countOf(new(int), 1))
			return err
		}))
		final, begun, right := fmt.Appendf(nil, `"likes":%d,`, len(likes.Took)), time.Now(), 0
		for right < len(pages) && time.Since(begun) < patience {
			if last := pages[right].Load(); last != nil && bytes.Contains(*last, final) {
				right++
			} else {
				time.Sleep(5 * time.Millisecond)
			}
		}
		b.record("likes", likes.Rate(), "a second", atLeast(0.95*rate))
		b.record("a like, median", likes.Millis(0.5), "ms", noTarget)
		b.record("from the last like until every count is right", time.Since(begun).Seconds()*1000, "ms", atMost(1000))
		if right < len(pages) {
			return fmt.Errorf("a socket's count was not right within %s", patience)
		}
		return nil
	}, b.addCrowd(ctx)
}
