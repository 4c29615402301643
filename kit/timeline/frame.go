package timeline

import (
	"context"
	"sync"
	"time"

	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// sharedTimeout bounds a read that belongs to no one socket.
const sharedTimeout = 5 * time.Second

// Frame returns a new chirp's frame, in the shape that wrap gives it. However many sockets get it, it is
// filled once, and encoded once for each value of Liked and Reposted.
func (t *Timelines) Frame(posted chirpapi.ChirpPosted, wrap func(Chirp) any) live.Frame {
	type marks struct{ signedIn, liked, reposted bool }
	var frames sync.Map // by marks
	key, filled := chirpapi.Key(posted.UserID, posted.UUID), t.fillOnce(NewChirp(posted))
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

// CountsFrame returns a frame of a chirp's counts, in the shape that wrap gives it. They are read once, when
// the first socket wants them.
func (t *Timelines) CountsFrame(chirp chirpapi.Ref, wrap func(Chirp) any) live.Frame {
	filled := t.fillOnce(Chirp{ChirpPosted: chirpapi.ChirpPosted{UserID: chirp.UserID, UUID: chirp.UUID}})
	shared := sync.OnceValues(func() (live.Frame, error) {
		c, err := filled()
		return live.JSON(wrap(c)), err
	})
	return func(ctx context.Context, reader string) ([]byte, error) {
		frame, err := shared()
		if err != nil {
			return nil, err
		}
		return frame(ctx, reader)
	}
}

func (t *Timelines) fillOnce(c Chirp) func() (Chirp, error) {
	return sync.OnceValues(func() (Chirp, error) {
		ctx, cancel := context.WithTimeout(context.Background(), sharedTimeout)
		defer cancel()
		one := []Chirp{c}
		err := t.Fill(ctx, "", one)
		return one[0], err
	})
}
