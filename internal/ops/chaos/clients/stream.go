package clients

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
)

// streamTimeout is how long a stream, which has a heartbeat each second, may say nothing.
const streamTimeout = 4 * time.Second

var errEnough = errors.New("enough")

// A frame is read here as docs/streams.md describes it, and not by the client that the services use.
type frame struct {
	Kind  string  `json:"kind"`
	Epoch string  `json:"epoch"`
	Heads []int64 `json:"heads"`
	history.Event
}

// dial opens a socket through any gateway. If the server says why not, the error is a *problem.Error.
func (a *API) dial(ctx context.Context, path, token string) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, streamTimeout)
	defer cancel()
	options := &websocket.DialOptions{HTTPClient: a.client, HTTPHeader: http.Header{"Authorization": {"Bearer " + token}}}
	ws, res, err := websocket.Dial(ctx, a.gateways[rand.IntN(len(a.gateways))]+path, options) //nolint:bodyclose // Dial has.
	if err != nil && res != nil && !isTransient(res.StatusCode) {
		if why := problem.Read(res); why.Code != problem.Internal { // Otherwise the connection broke before the reason came.
			return nil, why
		}
	}
	return ws, err
}

// stream passes on the frames of one connection, until it breaks or receive fails.
func (a *API) stream(ctx context.Context, log, token string, query url.Values, receive func(frame) error) error {
	ws, err := a.dial(ctx, "/api/streams/"+log+"?"+query.Encode(), token)
	if err != nil {
		return err
	}
	defer ws.CloseNow()
	ws.SetReadLimit(1 << 20)
	for err == nil {
		var f frame
		read, cancel := context.WithTimeout(ctx, streamTimeout)
		err = wsjson.Read(read, ws, &f)
		cancel()
		if f.Log = log; err == nil {
			err = receive(f)
		}
	}
	return err
}

// ReadLog returns the events after some offsets, as one connection gives them. If after is nil, it
// returns only the heads.
func (a *API) ReadLog(ctx context.Context, name, token string, after map[int]int64) (history.Log, error) {
	query := url.Values{"after": {"head"}}
	if after != nil {
		query.Set("after", eventstore.Offsets(after).String())
	}
	for {
		log := history.Log{Name: name, After: after, Heads: map[int]int64{}}
		err := a.stream(ctx, name, token, query, func(f frame) error {
			switch f.Kind {
			case "hello":
				for partition, head := range f.Heads {
					log.Heads[partition] = head
				}
			case "event":
				log.Events = append(log.Events, f.Event)
				log.Heads[f.Partition] = max(log.Heads[f.Partition], f.Offset)
			case "caught-up":
				return errEnough
			}
			return nil
		})
		if errors.Is(err, errEnough) {
			return log, nil
		}
		if _, refused := errors.AsType[*problem.Error](err); refused || !retry.Pause(ctx, 200*time.Millisecond) {
			return log, fmt.Errorf("read the %s log: %w", name, err)
		}
	}
}

// StayOnline keeps a user's presence socket open until ctx ends.
func (c *Crowd) StayOnline(ctx context.Context, user string) {
	c.api.hold(ctx, "/api/presence", c.Token(user), object{"watch": c.accounts}, func([]byte) {})
}

// hold keeps a socket open until ctx ends, and connects again whenever a ping fails. Each connection starts with hello.
func (a *API) hold(ctx context.Context, path, token string, hello object, receive func(frame []byte)) {
	for retry.Pause(ctx, 300*time.Millisecond) {
		ws, err := a.dial(ctx, path, token)
		if err != nil {
			continue
		}
		ws.SetReadLimit(1 << 20)
		open := make(chan struct{})
		go func() {
			defer close(open)
			for _, frame, err := ws.Read(ctx); err == nil; _, frame, err = ws.Read(ctx) {
				receive(frame)
			}
		}()
		for err = wsjson.Write(ctx, ws, hello); err == nil && retry.Pause(ctx, time.Second); {
			ping, cancel := context.WithTimeout(ctx, streamTimeout)
			err = ws.Ping(ping)
			cancel()
		}
		_ = ws.CloseNow()
		<-open
	}
}
