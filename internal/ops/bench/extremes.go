package bench

import (
	"bytes"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// sockets starts each run with new processes, whose memory holds nothing that could be used again.
func (b *bench) sockets(ctx context.Context) (func(context.Context) error, error) {
	return func(ctx context.Context) error {
		serving := []string{firstGateway, secondGateway, activityapi.Log}
		if err := b.own.restart(ctx, serving...); err != nil {
			return err
		}
		all := append([]string{firstGateway, secondGateway}, b.Services...)
		before := b.megabytes(ctx, all...)

		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		n, id, arrived := b.scaled(10_000), uuid.NewString(), make(chan struct{})
		var heard atomic.Int64
		err := b.inParallel(ctx, "sockets open", n, 16, func(_ context.Context, i int) error {
			return listen(ctx, b.own.gateways[i%2], b.own.signIn(fan(i)), "live", func(frame []byte) {
				if bytes.Contains(frame, []byte(id)) && heard.Add(1) == int64(n) {
					close(arrived)
				}
			})
		})
		if err != nil {
			return err
		}
		took := b.once(ctx, func(ctx context.Context) error {
			if err := b.postAs(ctx, b.own.signIn(star), id); err != nil {
				return err
			}
			return arrival(ctx, arrived, "a chirp did not reach every socket")
		})
		b.record("from the post until all have it", took, "ms", atMost(1000))
		b.record("memory for each socket", 1000*(b.megabytes(ctx, all...)-before)/float64(n), "KB", atMost(150))
		return nil
	}, b.addCrowd(ctx)
}

func (b *bench) popular(ctx context.Context) (func(context.Context) error, error) {
	if err := b.addCrowd(ctx); err != nil {
		return nil, err
	}
	likers := b.scaled(100_000)
	err := b.fill(ctx,
		filling{chirpapi.Log, 1, func(int) entry { return chirpEntry(star, 0, "Everyone likes this.") }},
		filling{likeapi.Log, likers, func(i int) entry { return likeEntry(fan(i), star, 0) }})
	if err != nil {
		return nil, err
	}
	author := b.own.signIn(star)
	like := func(ctx context.Context) error {
		f := follow{b.own.signIn(fan(likers)), author, b.own.keys.Friend(fan(likers), star, time.Now()).Token}
		likers++
		_, _, _, err := b.like(ctx, f, 0)
		return err
	}
	post := func(ctx context.Context) error { return b.postAs(ctx, author, uuid.NewString()) }
	b.say("warming up")
	b.once(ctx, like) // This makes the snapshot that the fixture has left out.
	b.medians(ctx, like, b.likeAny, post, b.postAny)

	return func(ctx context.Context) error {
		if err := b.own.restart(ctx, likeapi.Log, chirpapi.Log); err != nil {
			return err
		}
		b.record("its first like after a restart", b.once(ctx, like), "ms", atMost(1000))
		b.record("their first post after a restart", b.once(ctx, post), "ms", atMost(1000))
		likes, posts := b.medians(ctx, like, b.likeAny), b.medians(ctx, post, b.postAny)
		b.record("a like of it, median", likes[0], "ms", noTarget)
		b.record("against a like of any chirp", likes[0]/likes[1], "times", atMost(1.5))
		b.record("a post of theirs, median", posts[0], "ms", noTarget)
		b.record("against anyone's post", posts[0]/posts[1], "times", atMost(1.5))
		return nil
	}, nil
}

func (b *bench) wide(ctx context.Context) (func(context.Context) error, error) {
	return func(ctx context.Context) error {
		if err := b.own.restart(ctx, activityapi.Log); err != nil {
			return err
		}
		u := b.own.signIn(reader)
		read := func(ctx context.Context) error {
			return b.readPage(ctx, u, "/api/activity/"+reader+"/feed", func(author string) bool { return strings.HasPrefix(author, "bench_fan_") })
		}
		b.record("the first feed after a restart", b.once(ctx, read), "ms", atMost(1000))
		b.record("later feeds, median", b.medians(ctx, read)[0], "ms", atMost(20))
		return nil
	}, b.addCrowd(ctx)
}
