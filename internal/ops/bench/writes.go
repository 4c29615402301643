package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/ops/bench/load"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// chirpsFor makes a call of something that stores chirps. Each is a new entity.
func (b *bench) chirpsFor(store func(context.Context, entry) error) load.Call {
	p := b.newPeople("bench_")
	var count atomic.Int64
	return func(ctx context.Context) error {
		n := int(count.Add(1))
		return store(ctx, chirpEntry(p.anyone().id, n, p.message(n)))
	}
}

func (b *bench) insertsOf(insert func(context.Context, string, []byte) error) load.Call {
	return b.chirpsFor(func(ctx context.Context, e entry) error {
		value, err := json.Marshal(e.events(0)[0])
		if err != nil {
			return err
		}
		return insert(ctx, e.key, value)
	})
}

// log measures whole commands, with their ids and the entity index. It does so twice: for writers who
// each keep to one entity, and for a new entity each time, which must first be looked for in the store.
func (b *bench) log(ctx context.Context) (func(context.Context) error, error) {
	const writers = 512
	in, err := b.database.newInserts(ctx)
	if err != nil {
		return nil, err
	}
	place, err := b.database.newPlace()
	if err != nil {
		return nil, err
	}
	entities, closeLog, err := place.openLog(ctx, chirpapi.Log)
	if err != nil {
		return nil, err
	}
	b.database.closers = append(b.database.closers, closeLog)
	idle := make(chan string, writers)
	for i := range writers {
		idle <- fmt.Sprint("writer_", i)
	}
	plain, toNew := b.insertsOf(in.plain), b.chirpsFor(func(ctx context.Context, e entry) error { return e.write(ctx, entities) })
	toOwn := b.chirpsFor(func(ctx context.Context, e entry) error {
		e.key = <-idle
		defer func() { idle <- e.key }()
		return e.write(ctx, entities)
	})
	for _, call := range []load.Call{plain, toNew, toOwn} {
		b.warmUp(ctx, 2, writers, call)
	}

	return func(ctx context.Context) error {
		baseline := b.baseline(ctx, "plain inserts", writers, plain)
		b.record("new entities against plain inserts", b.peak(ctx, "events, each of a new entity", writers, toNew)/baseline, "times", noTarget)
		b.record("kept entities against plain inserts", b.peak(ctx, "events, each writer keeping to one entity", writers, toOwn)/baseline, "times", atLeast(2.5))
		return nil
	}, nil
}

func (b *bench) post(ctx context.Context) (func(context.Context) error, error) {
	const clients = 256
	if err := b.populate(ctx); err != nil {
		return nil, err
	}
	var conditional load.Call
	if b.database != nil {
		in, err := b.database.newInserts(ctx)
		if err != nil {
			return nil, err
		}
		conditional = b.insertsOf(in.conditional)
		b.warmUp(ctx, 3, clients, conditional)
	}
	b.warmUp(ctx, 2, clients, b.postAny)

	return func(ctx context.Context) error {
		if _, err := b.settle(ctx); err != nil {
			return err
		}
		rate := b.peak(ctx, "posts", clients, b.postAny)
		took, err := b.settle(ctx)
		if err != nil {
			return err
		}
		b.record("until every consumer has caught up", took.Seconds(), "s", atMost(1))
		if conditional != nil {
			b.record("posts against conditional inserts", rate/b.baseline(ctx, "conditional inserts", clients, conditional), "times", atLeast(0.7))
		}
		return b.climb(ctx, rate, b.postAny)
	}, nil
}

// latency makes as many likes as posts, and follows each to where another user sees it.
func (b *bench) latency(ctx context.Context) (func(context.Context) error, error) {
	const judged = 200 // the writes a second that the targets are for
	if err := b.populate(ctx); err != nil {
		return nil, err
	}
	at := func(ctx context.Context, writes int) (likes, posts *load.Tally, err error) {
		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		postToSocket, err := b.postToSocket(ctx)
		if err != nil {
			return nil, nil, err
		}
		spent := b.watchCPU(ctx)
		var loops sync.WaitGroup
		loops.Go(func() { likes = load.Open(ctx, float64(b.scaled(writes/2)), b.Duration, b.likeToCount) })
		loops.Go(func() { posts = load.Open(ctx, float64(b.scaled(writes/2)), b.Duration, postToSocket) })
		loops.Wait()
		spent(len(likes.Took) + len(posts.Took))
		_, err = b.settle(ctx)
		return b.count(likes), b.count(posts), err
	}
	b.warmUp(ctx, 6, 8, b.likeToCount)
	_, _, err := at(ctx, judged)

	return func(ctx context.Context) error {
		for _, writes := range []int{judged / 4, judged / 2, judged} {
			likes, posts, err := at(ctx, writes)
			if err != nil {
				return err
			}
			median, p99 := noTarget, noTarget
			if writes == judged {
				median, p99 = atMost(30), atMost(100)
			}
			b.record(fmt.Sprintf("like to count at %d a second, median", writes), likes.Millis(0.5), "ms", median)
			b.record(fmt.Sprintf("like to count at %d a second, p99", writes), likes.Millis(0.99), "ms", p99)
			b.record(fmt.Sprintf("post to socket at %d a second, median", writes), posts.Millis(0.5), "ms", median)
			b.record(fmt.Sprintf("post to socket at %d a second, p99", writes), posts.Millis(0.99), "ms", p99)
		}
		return nil
	}, err
}

// likeToCount likes a chirp, and reads it from the chirp service with the new count.
func (b *bench) likeToCount(ctx context.Context) error {
	f, chirp := b.nextLike()
	path, likes, offset, err := b.like(ctx, f, chirp)
	if err != nil {
		return err
	}
	after := http.Header{"Chirper-After": {offset}}
	for shown, tries := 0, 0; shown < likes && err == nil; tries++ { // Each try waits for a second at most.
		must := 0
		if tries == int(patience.Seconds()) {
			must = likes
		}
		_, err = b.ask(ctx, b.anyone(), http.MethodGet, path, after, nil, countOf(&shown, must))
	}
	return err
}

// postToSocket opens the feed sockets of 20 users. Its call posts as a friend of one, and waits until that one has the chirp.
func (b *bench) postToSocket(ctx context.Context) (load.Call, error) {
	var awaited sync.Map // by listener and uuid, a channel to close
	listeners := b.users[:min(20, len(b.users))]
	for _, u := range listeners {
		err := listen(ctx, b.operator.URL, u, "live", func(frame []byte) {
			_, rest, _ := bytes.Cut(frame, []byte(`"uuid":"`))
			id, _, _ := bytes.Cut(rest, []byte(`"`))
			if arrived, wanted := awaited.LoadAndDelete(u.id + string(id)); wanted {
				close(arrived.(chan struct{}))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	follows := slices.DeleteFunc(slices.Clone(b.follows), func(f follow) bool { return !slices.Contains(listeners, f.follower) })
	if len(follows) == 0 {
		follows = []follow{{follower: listeners[0], friend: listeners[0]}}
	}
	return func(ctx context.Context) error {
		f, id, arrived := follows[rand.IntN(len(follows))], uuid.NewString(), make(chan struct{})
		awaited.Store(f.follower.id+id, arrived)
		if err := b.postAs(ctx, f.friend, id); err != nil {
			return err
		}
		return arrival(ctx, arrived, "a chirp did not reach a follower's socket")
	}, nil
}
