package timeline

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// sharedTimeout bounds a read that belongs to no one socket.
const sharedTimeout = 5 * time.Second

// Frame returns a chirp's frame, in the shape that wrap gives it. However many sockets get it, it is filled
// once, when the first wants it, and encoded once for each value of Liked and Reposted.
func (t *Timelines) Frame(posted chirpapi.ChirpPosted, wrap func(Chirp) any) live.Frame {
	type marks struct{ signedIn, liked, reposted bool }
	var frames sync.Map // by marks
	key := chirpapi.Key(posted.UserID, posted.UUID)
	filled := once(func() (Chirp, error) {
		ctx, cancel := context.WithTimeout(context.Background(), sharedTimeout)
		defer cancel()
		one := []Chirp{NewChirp(posted)}
		err := t.Fill(ctx, "", one)
		return one[0], err
	})
	return func(ctx context.Context, reader string) ([]byte, error) {
		c, err := filled()
		one, own := []Chirp{c}, marks{}
		if err == nil && reader != "" {
			err = t.mark(ctx, reader, one, []string{key})
		}
		if err != nil {
			return nil, err
		} else if reader != "" {
			own = marks{true, *one[0].Liked, *one[0].Reposted}
		}
		frame, made := frames.Load(own)
		if !made {
			frame, _ = frames.LoadOrStore(own, live.JSON(wrap(one[0])))
		}
		return frame.(live.Frame)(ctx, reader)
	}
}

// once is [sync.OnceValues] for a read of the store. Callers wait on a channel, since a mutex would stop simulated time.
func once(read func() (Chirp, error)) func() (Chirp, error) {
	var begun atomic.Bool
	var chirp Chirp
	err := errors.New("the read of a chirp's counts has panicked") // unless it returns
	done := make(chan struct{})
	return func() (Chirp, error) {
		if begun.CompareAndSwap(false, true) {
			defer close(done)
			chirp, err = read()
		} else {
			<-done
		}
		return chirp, err
	}
}
