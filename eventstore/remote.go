package eventstore

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/eventstore/internal/storage"
	"github.com/chirper/chirper/eventstore/internal/subscription"
	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/retry"
)

const (
	// A connection that says nothing for this long is taken for dead, whatever TCP thinks.
	silence = 4 * heartbeatInterval

	// Locate may name a process that has gone for this long, when a gateway has only just started.
	staleAddress = 2 * time.Second

	maxFrame = 16 << 20
)

// A Remote is a log that another process serves.
type Remote struct {
	Log string

	// Locate returns the stream's URL and a bearer token. It is called for each connection, and may
	// wait until there is someone to connect to.
	Locate func(context.Context) (streamURL, token string, err error)

	// Outlive is optional. It is called for each connection, and the connection is closed when it returns.
	// Return as soon as the server is known to have failed, and the reader need not wait for a timeout.
	Outlive func(ctx context.Context, streamURL string)
}

// Dial returns the log that a server streams at /api/streams/LOG. It connects when it is used.
func Dial(serverURL, log, token string) *Remote {
	streamURL := strings.TrimSuffix(serverURL, "/") + "/api/streams/" + url.PathEscape(log)
	return &Remote{Log: log, Locate: func(context.Context) (string, string, error) { return streamURL, token, nil }}
}

// Name implements [Source].
func (r *Remote) Name() string { return r.Log }

// Heads implements [Source].
func (r *Remote) Heads(ctx context.Context) (Cursor, error) {
	c, hello, err := r.connect(ctx, url.Values{"after": {"head"}})
	if err != nil {
		return Cursor{}, err
	}
	c.close()
	heads := Cursor{Epoch: hello.Epoch, Offsets: Offsets{}, Last: map[int]string{}}
	for partition, head := range hello.Heads {
		heads.Offsets[partition] = head
	}
	for partition, id := range hello.Last {
		if id != "" {
			heads.Last[partition] = id
		}
	}
	return heads, nil
}

// Follow implements [Source]. Events that arrive while receive is busy make up the next delivery.
func (r *Remote) Follow(ctx context.Context, from Cursor, receive func([]Event) error) error {
	var only []string
	for _, partition := range from.Only {
		only = append(only, strconv.Itoa(partition))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c, hello, err := r.connect(ctx, url.Values{
		"after": {from.Offsets.String()}, "last": {formatIDs(from.lastIDs())}, "epoch": {from.Epoch}, "partitions": {strings.Join(only, ",")},
		"batches": {"true"},
	})
	if err != nil {
		return err
	}

	arrived := make(chan Event, subscription.MaxDelivery/4)
	var lost error
	go func() {
		defer close(arrived)
		lost = r.readEvents(ctx, c, hello.Epoch, arrived)
	}()
	for first := range arrived {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		events := []Event{first}
		for len(arrived) > 0 && len(events) < subscription.MaxDelivery {
			events = append(events, <-arrived)
		}
		if err := receive(events); err != nil {
			return err
		}
	}
	return lost
}

func (r *Remote) readEvents(ctx context.Context, c connection, epoch string, arrived chan<- Event) error {
	for {
		var f anyFrame
		if err := r.readFrame(ctx, c, &f); err != nil {
			return err
		}
		for _, e := range f.events() {
			if e.Epoch = epoch; e.Offset == 0 {
				continue
			}
			select {
			case arrived <- e:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

func (r *Remote) connect(ctx context.Context, query url.Values) (c connection, hello frame, err error) {
	c, err = r.dial(ctx, query)
	for begun := time.Now(); errors.Is(err, syscall.ECONNREFUSED) && time.Since(begun) < staleAddress && retry.Pause(ctx, staleAddress/20); {
		c, err = r.dial(ctx, query)
	}
	if err != nil {
		return c, hello, err
	}
	if err = r.readFrame(ctx, c, &hello); err != nil {
		c.close()
	}
	return c, hello, err
}

func (r *Remote) dial(ctx context.Context, query url.Values) (connection, error) {
	streamURL, token, err := r.Locate(ctx)
	if err != nil {
		return connection{}, r.unavailable(err)
	}
	ctx, cancel := context.WithCancel(ctx)
	watchdog := time.AfterFunc(silence, cancel)
	if r.Outlive != nil {
		go func() {
			defer cancel()
			r.Outlive(ctx, streamURL)
		}()
	}
	options := &websocket.DialOptions{HTTPClient: direct.UnlessTLS, HTTPHeader: http.Header{"Authorization": {"Bearer " + token}}}
	ws, res, err := websocket.Dial(ctx, streamURL+"?"+query.Encode(), options) //nolint:bodyclose // Dial has.
	if err != nil {
		cancel()
		return connection{}, r.refusal(res, err)
	}
	ws.SetReadLimit(maxFrame)
	context.AfterFunc(ctx, func() { _ = ws.CloseNow() })
	return connection{ws, watchdog, cancel}, nil
}

// A connection is a socket that is closed when its context ends, or when a read hears nothing for too long.
// That is much cheaper than a context for each frame.
type connection struct {
	ws       *websocket.Conn
	watchdog *time.Timer
	close    context.CancelFunc
}

func (r *Remote) readFrame(ctx context.Context, c connection, into any) error {
	c.watchdog.Reset(silence)
	_, data, err := c.ws.Read(context.Background())
	if c.watchdog.Stop(); ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return r.unavailable(err)
	}
	return storage.Unmarshal(data, into)
}

func (r *Remote) unavailable(cause error) error {
	return fmt.Errorf("log %s is %w: %w", r.Log, ErrUnavailable, cause)
}
