package clients

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/retry"
)

const (
	// A write in the outbox overlaps all that comes after it, which multiplies the orders to check.
	outboxSize = 2
	memory     = 50 // how many of its writes a device remembers
)

// A device does one thing at a time, as an impatient person would.
type device struct {
	*Crowd
	rng       *rand.Rand
	outbox    []*history.Op // writes that it gave up on, and that may have happened
	completed []*history.Op // writes that it may repeat
	posted    []*history.Op // chirps that it may delete
}

func newDevice(c *Crowd, seed uint64, number int) *device {
	return &device{Crowd: c, rng: rand.New(rand.NewPCG(seed, uint64(100+number)))}
}

func pick[T any](rng *rand.Rand, choices []T) T { return choices[rng.IntN(len(choices))] }

func keep[T any](list []T, item T, most int) []T {
	return append(list[max(0, len(list)+1-most):], item)
}

func (d *device) millis(least, most int) time.Duration {
	return time.Duration(least+d.rng.IntN(most-least)) * time.Millisecond
}

func (d *device) act(ctx context.Context, stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case <-ctx.Done():
			return
		case <-time.After(d.millis(20, 140)):
		}
		switch {
		case len(d.outbox) >= outboxSize || len(d.outbox) > 0 && d.rng.IntN(8) == 0:
			op := d.outbox[0]
			d.outbox = d.outbox[1:]
			d.send(ctx, op)
		case !d.Basic && d.rng.IntN(5) == 0:
			d.converse(ctx, pick(d.rng, d.accounts))
		default:
			d.step(ctx, pick(d.rng, d.accounts))
		}
	}
}

func (d *device) step(ctx context.Context, user string) {
	switch roll := d.rng.IntN(100); {
	case roll < 18:
		d.send(ctx, d.write(history.Like, user, d.someChirp()))
	case roll < 30:
		d.send(ctx, d.write(history.Unlike, user, d.someChirp()))
	case roll < 45: // The account after one's own stays a friend, so that no count ends at zero.
		friend := d.accounts[(slices.Index(d.accounts, user)+2+d.rng.IntN(len(d.accounts)-2))%len(d.accounts)]
		d.send(ctx, d.write(pick(d.rng, []history.Kind{history.Follow, history.Unfollow}), user, friend))
	case roll < 57:
		d.post(ctx, user, "")
	case roll < 60 && len(d.posted) > 0:
		posted := pick(d.rng, d.posted)
		d.send(ctx, d.write(history.Delete, posted.User, posted.User+"/"+posted.Result().Response.UUID))
	case roll < 63:
		d.send(ctx, d.write(history.Edit, user, ""))
	case roll < 64:
		d.raceForName(ctx)
	case roll < 70 && len(d.completed) > 0: // A retry that comes long after its response.
		d.try(ctx, pick(d.rng, d.completed), 2*time.Second)
	case roll < 74:
		d.readNotifications(ctx, user)
	default:
		op := d.read(pick(d.rng, []history.Kind{history.ReadUser, history.ReadUser, history.ReadFeed, history.ReadLikers, history.ReadPresence, history.Search}), user, "")
		switch op.Kind {
		case history.ReadLikers:
			op.Target = d.someChirp()
		case history.Search:
			op.Text = d.topic(op.ID)
		}
		if slices.Contains(d.services, op.Kind.Service()) {
			d.try(ctx, op, 2*time.Second)
		}
	}
}

// send tries a write until its outcome is definite or the device gives up. A write that was refused every
// time is then dropped, and must never take effect. One that may have happened waits in the outbox.
func (d *device) send(ctx context.Context, op *history.Op) history.Try {
	for giveUp := time.Now().Add(d.millis(0, 3000)); ; {
		res := d.try(ctx, op, d.millis(500, 3000)<<min(len(op.Tries), 2))
		acceptsRefusal := res.Outcome == history.Refused && d.rng.IntN(2) == 0
		if !isTransient(res.Status) || acceptsRefusal || time.Now().After(giveUp) || !retry.Pause(ctx, d.millis(50, 400)) {
			return d.remember(op)
		}
	}
}

func (d *device) remember(op *history.Op) history.Try {
	result := op.Result()
	if InDoubt(op) {
		d.outbox = append(d.outbox, op)
	} else if result.Outcome.Definite() {
		d.completed = keep(d.completed, op, memory)
	}
	return result
}

// InDoubt reports whether a write may have happened, and another try could tell.
func InDoubt(op *history.Op) bool {
	return op.Result().Outcome == history.Unknown && isTransient(op.Tries[len(op.Tries)-1].Status)
}

func (d *device) someChirp() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.recent) == 0 || d.rng.IntN(2) == 0 {
		return pick(d.rng, d.first)
	}
	return pick(d.rng, d.recent)
}

// post reads the chirp back by the offset of its write. Only this device could delete it meanwhile.
func (d *device) post(ctx context.Context, user, parent string) {
	op := d.write(history.Post, user, parent)
	if d.rng.IntN(3) == 0 {
		op.Text += " @" + pick(d.rng, d.accounts)
	}
	result := d.send(ctx, op)
	if result.Outcome != history.Done {
		return
	}
	chirp := user + "/" + result.Response.UUID
	d.posted = keep(d.posted, op, memory)
	d.mu.Lock()
	d.recent = keep(d.recent, chirp, 10)
	d.mu.Unlock()

	back := d.read(history.ReadBack, user, chirp)
	back.Text = result.Offset
	page := d.try(ctx, back, 3*time.Second)
	back.Tries[0].Response.Missing = lacks(page, result.Response)
}

// raceForName sends two sign-ups for one new id at once, and then asks who won.
func (d *device) raceForName(ctx context.Context) {
	id := fmt.Sprintf("egg%d_%s", d.lastID.Add(1), d.run)
	rivals := []*history.Op{d.write(history.SignUp, id, ""), d.write(history.SignUp, id, "")}
	var both sync.WaitGroup
	for _, op := range rivals {
		both.Go(func() { d.try(ctx, op, 3*time.Second) })
	}
	both.Wait()
	for _, op := range rivals {
		d.remember(op)
	}
	d.try(ctx, d.read(history.ReadUser, id, ""), 2*time.Second)
}

func (d *device) readNotifications(ctx context.Context, user string) {
	var list []struct{ ID int }
	res := d.try(ctx, d.read(history.ReadNotifications, user, ""), 2*time.Second)
	if json.Unmarshal(res.body, &list) == nil && len(list) > 0 {
		op := d.write(history.MarkRead, user, "")
		op.Text = strconv.Itoa(pick(d.rng, list).ID)
		d.send(ctx, op)
	}
}
