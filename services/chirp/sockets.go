package chirp

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/text"
)

// A request is a socket's first frame.
type request struct {
	UserIDs  []string
	FromTime instant
}

func receive(ctx context.Context, socket *kit.Socket) (req request, err error) {
	if err = socket.Receive(ctx, &req); err == nil {
		req.UserIDs, err = text.UserIDs(req.UserIDs, text.MaxUsers)
	}
	return req, err
}

func (s *service) live(w http.ResponseWriter, r *http.Request) error {
	return kit.ServeSocket(w, r, func(ctx context.Context, socket *kit.Socket) error {
		req, err := receive(ctx, socket)
		if err != nil {
			return err
		}
		stream := s.timelines.NewStream(socket, s.reader(r), accounts.Screen.Sees)
		defer stream.Close()
		for err = stream.Start(ctx, req.UserIDs); err == nil; {
			select {
			case <-stream.Ready:
				err = stream.SendNew(ctx)
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return err
	})
}

func (s *service) history(w http.ResponseWriter, r *http.Request) error {
	return kit.ServeSocket(w, r, func(ctx context.Context, socket *kit.Socket) error {
		req, err := receive(ctx, socket)
		if err != nil {
			return err
		}
		return s.timelines.SendHistory(ctx, socket, s.reader(r), accounts.Screen.Sees, req.UserIDs, req.FromTime.Time)
	})
}

// An instant is RFC 3339 or, as Lagom's clients send it, seconds since 1970.
type instant struct{ time.Time }

func (i *instant) UnmarshalJSON(data []byte) error {
	const year10000 = 253_402_300_800 // Times in milliseconds lie beyond it.
	var seconds float64
	if json.Unmarshal(data, &seconds) == nil && math.Abs(seconds) < year10000 {
		i.Time = time.UnixMicro(int64(math.Round(seconds * 1e6)))
		return nil
	}
	if i.Time.UnmarshalJSON(data) != nil {
		return errors.New("fromTime is an RFC 3339 time, or seconds since 1970")
	}
	return nil
}
