package locator

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/settings"
)

// redial does not back off, because a new gateway waits only one heartbeat for everyone to come back.
const redial = heartbeat / 4

// A Client is an instance's end of the locator.
type Client struct {
	Describe func() Registration
	Token    func() string

	news    broadcast.Signal // of this instance
	changed broadcast.Signal // of the list

	mu    sync.Mutex
	lists map[string]heard // by gateway
	list  List             // all of those in one
}

type heard struct {
	list List
	at   time.Time
}

// List returns the instances, and a channel that is closed when that changes. With no gateway in
// reach, it is the last list that there was.
func (c *Client) List() (List, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.list, c.changed.Next()
}

// Find returns a ready instance of a service. If there is none it waits, unless ctx is [Impatient].
func (c *Client) Find(ctx context.Context, service string) (Instance, error) {
	for {
		list, changed := c.List()
		if ready := list.Of(service).Ready(); len(ready) > 0 {
			return ready[rand.IntN(len(ready))], nil
		}
		if ctx.Value(impatient{}) == nil {
			select {
			case <-changed:
				continue
			case <-ctx.Done():
			}
		}
		return Instance{}, fmt.Errorf("the %s service is down", service)
	}
}

// AwaitReplacement returns when a service has ready instances and none is at this URL, or ctx ends.
// While it has none, there is nobody better to turn to.
func (c *Client) AwaitReplacement(ctx context.Context, service, url string) {
	for ctx.Err() == nil {
		list, changed := c.List()
		ready := list.Of(service).Ready()
		if len(ready) > 0 && !slices.ContainsFunc(ready, func(i Instance) bool { return i.URL == url }) {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

type impatient struct{}

// Impatient returns a context for one who would rather hear that a service is down than wait for it.
func Impatient(ctx context.Context) context.Context { return context.WithValue(ctx, impatient{}, true) }

// Announce sends the next heartbeat now.
func (c *Client) Announce() { c.news.Notify() }

// Run stays registered with one gateway until ctx ends.
func (c *Client) Run(ctx context.Context, gateway string) {
	for last := ""; ; {
		refusal := c.session(ctx, gateway)
		if refusal != "" && refusal != last {
			slog.Error("the gateway refuses this instance", "gateway", gateway, "reason", refusal)
		}
		last = refusal
		if !retry.Pause(ctx, redial) {
			return
		}
	}
}

// session lasts for one connection. A gateway that is merely away is no refusal.
func (c *Client) session(ctx context.Context, gateway string) (refusal string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	dial, stop := context.WithTimeout(ctx, 2*silence)
	defer stop()
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + c.Token()}}}
	ws, res, err := websocket.Dial(dial, gateway+Path, options) //nolint:bodyclose // Dial has.
	switch {
	case res != nil && res.StatusCode == http.StatusUnauthorized:
		return "its secret is not this one: give all parts the same secret file"
	case err != nil && res != nil:
		return problem.Read(res).Detail
	case err != nil:
		return ""
	}
	defer ws.CloseNow()
	ws.SetReadLimit(16 << 20)
	go c.beat(ctx, ws)
	for {
		var v view
		read, stop := context.WithTimeout(ctx, 2*silence)
		err := wsjson.Read(read, ws, &v)
		stop()
		if websocket.CloseStatus(err) == websocket.StatusPolicyViolation {
			return err.Error()
		} else if err != nil {
			return ""
		}
		c.hear(v)
	}
}

func (c *Client) beat(ctx context.Context, ws *websocket.Conn) {
	for {
		news, set := c.news.Next(), settings.Process.Changed()
		if wsjson.Write(ctx, ws, c.describe()) != nil {
			return
		}
		select {
		case <-news:
		case <-set:
		case <-time.After(heartbeat):
		case <-ctx.Done():
			return
		}
	}
}

func (c *Client) describe() Registration {
	self := c.Describe()
	self.Settings = settings.Process.Changes()
	return self
}

func (c *Client) hear(v view) {
	if settings.Process.Merge(v.Settings); v.List == nil {
		return // It is warming up.
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lists == nil {
		c.lists = map[string]heard{}
	}
	c.lists[v.From] = heard{v.List, time.Now()}
	maps.DeleteFunc(c.lists, func(_ string, h heard) bool { return time.Since(h.at) > silence })
	var all List
	for _, h := range c.lists {
		all = append(all, h.list...)
	}
	if all = sorted(all); !slices.Equal(all, c.list) {
		c.list = all
		c.changed.Notify()
	}
}
