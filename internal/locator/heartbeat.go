package locator

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/internal/socket"
)

// redialInterval does not back off, because a new gateway waits only one heartbeat for all instances.
const redialInterval = heartbeatInterval / 4

// Run keeps the instance registered with one gateway until ctx ends.
func (c *Client) Run(ctx context.Context, gateway string) {
	for {
		if reason := c.connect(ctx, gateway); reason != "" {
			c.record(gateway, verdict{refusal: reason})
		}
		if !retry.Pause(ctx, redialInterval) {
			return
		}
	}
}

// connect sends heartbeats for as long as one connection lasts, and returns the gateway's reason if it
// refuses the instance.
func (c *Client) connect(ctx context.Context, gateway string) (refusal string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	dial, stop := context.WithTimeout(ctx, 2*heartbeatTimeout)
	defer stop()
	options := &websocket.DialOptions{HTTPClient: direct.Client, HTTPHeader: http.Header{"Authorization": {"Bearer " + c.Token()}}}
	ws, res, err := websocket.Dial(dial, gateway+Path, options) //nolint:bodyclose // Dial has.
	if err != nil {
		return refusalIn(res)
	}
	defer ws.CloseNow()
	ws.SetReadLimit(16 << 20)
	go c.sendHeartbeats(ctx, ws)
	for id := c.Describe().ID; ; {
		var v view
		read, stop := context.WithTimeout(ctx, 2*heartbeatTimeout)
		err := wsjson.Read(read, ws, &v)
		stop()
		closed, _ := errors.AsType[websocket.CloseError](err)
		switch {
		case closed.Code == websocket.StatusPolicyViolation:
			return closed.Reason
		case err != nil:
			return ""
		case v.Refusal != "":
			return v.Refusal
		case v.accepts(id):
			c.record(gateway, verdict{})
		}
		c.receive(v)
	}
}

// refusalIn reads the response to a failed handshake. No response means that the gateway is away, and so
// does a 5xx, which is what a proxy in front of it sends then.
func refusalIn(res *http.Response) string {
	switch {
	case res == nil || res.StatusCode >= http.StatusInternalServerError:
		return ""
	case res.StatusCode == http.StatusUnauthorized:
		return "they have different secrets: give all processes the same secret file"
	}
	return problem.Read(res).Detail
}

func (c *Client) sendHeartbeats(ctx context.Context, ws *websocket.Conn) {
	for {
		announced, set := c.announced.Next(), settings.Process.Changed()
		if wsjson.Write(ctx, ws, c.registration()) != nil {
			return
		}
		select {
		case <-announced:
		case <-set:
		case <-time.After(heartbeatInterval):
		case <-ctx.Done():
			return
		}
	}
}

// ServeHTTP takes one instance's heartbeats. It checks no credentials.
//
// It counts the intervals that pass with no heartbeat, and not the time. So a stall of the gateway itself, during
// which heartbeats wait unread, counts as one however long it lasts.
func (r *Registry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	socket.Serve(w, req, func(ctx context.Context, conn *socket.Conn) error {
		e := newEntry()
		defer r.remove(e)
		due, missed := time.NewTimer(heartbeatInterval), 0
		defer due.Stop()
		for changed, set := r.changed.Next(), settings.Process.Changed(); ; {
			select {
			case frame := <-conn.Frames:
				var heartbeat Registration
				if err := socket.Decode(frame, &heartbeat); err != nil {
					return err
				}
				if err := r.update(e, heartbeat); err != nil {
					return refuse(conn, err)
				}
				due.Reset(heartbeatInterval)
				missed = 0
			case <-changed:
			case <-set:
			case <-due.C:
				if missed++; missed < maxMissed {
					due.Reset(heartbeatInterval)
					continue
				}
				r.remove(e)
				e.timeOut()
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
			changed, set = r.changed.Next(), settings.Process.Changed()
			if err := conn.Send(r.view()); err != nil {
				return err
			}
		}
	})
}

// refuse sends the whole reason in a frame, because a close frame holds only 123 bytes. Older instances
// read only the close frame.
func refuse(conn *socket.Conn, reason error) error {
	if err := conn.Send(view{Refusal: reason.Error()}); err != nil {
		return err
	}
	return problem.New(problem.Invalid, "%.120s", reason)
}
