package timeline

import (
	"context"
	"sync"
	"time"

	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// Frame returns a new chirp's frame, in the shape that wrap gives it. However many sockets get it, it is
// filled once, and encoded once for each value of Liked.
func (t *Timelines) Frame(posted chirpapi.ChirpPosted, wrap func(Chirp) any) live.Frame {
	type frames struct {
		likes                      int
		signedOut, liked, notLiked live.Frame
	}
	shared := sync.OnceValues(func() (frames, error) {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second) // It belongs to no one socket.
		defer cancel()
		one := []Chirp{NewChirp(posted)}
		err := t.Fill(ctx, "", one)
		with := func(liked *bool) live.Frame {
			one[0].Liked = liked
			return live.JSON(wrap(one[0]))
		}
		return frames{one[0].Likes, with(nil), with(new(true)), with(new(false))}, err
	})
	return func(ctx context.Context, reader string) ([]byte, error) {
		f, err := shared()
		if err != nil {
			return nil, err
		} else if reader == "" {
			return f.signedOut(ctx, reader)
		}
		if key := chirpapi.Key(posted.UserID, posted.UUID); f.likes > 0 {
			if liked, err := t.likedBy(ctx, reader, []string{key}); err != nil {
				return nil, err
			} else if liked(key) {
				return f.liked(ctx, reader)
			}
		}
		return f.notLiked(ctx, reader)
	}
}
