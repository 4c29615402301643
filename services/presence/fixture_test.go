package presence

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const (
	d       = 10 * time.Second
	epsilon = 2 * time.Second
	tick    = epsilon / 5
)

// An instance is a hub that runs in a test's bubble of time.
type instance struct {
	*hub
	t      *testing.T
	ctx    context.Context
	kill   context.CancelFunc
	frozen atomic.Bool // its reports don't get out
}

func start(t *testing.T) *instance { return startWith(t, d) }

func startWith(t *testing.T, interval time.Duration) *instance {
	i := &instance{hub: newHub(interval), t: t}
	i.ctx, i.kill = context.WithCancel(t.Context())
	go i.run(i.ctx)
	return i
}

func pass(span time.Duration) {
	time.Sleep(span)
	synctest.Wait()
}

func settled(t *testing.T) *instance {
	i := start(t)
	pass(maxSettling)
	return i
}

// pair makes two instances report to each other.
func pair(a, b *instance) {
	for _, way := range [][2]*instance{{a, b}, {b, a}} {
		from, to := way[0], way[1]
		go func() {
			defer to.lose("peer")
			_ = from.report(from.ctx, func(frame any) error {
				if !from.frozen.Load() {
					to.receive("peer", frame.(reportFrame))
				}
				return nil
			})
		}()
	}
	synctest.Wait()
}

// A tab is a connection's client.
type tab struct {
	t       *testing.T
	ctx     context.Context
	cancel  context.CancelFunc
	frames  chan []byte
	silent  atomic.Bool
	reading chan struct{} // if set, it takes a frame only when this is closed
	ended   chan error

	mu   sync.Mutex
	told []status
}

func (i *instance) connect(user string, watch ...string) *tab {
	c := &tab{t: i.t, frames: make(chan []byte, 1), ended: make(chan error, 1)}
	c.ctx, c.cancel = context.WithCancel(i.ctx)
	go func() { c.ended <- i.serve(c.ctx, user, c, c.frames) }()
	synctest.Wait()
	if watch != nil {
		c.watch(watch...)
	}
	return c
}

func (c *tab) watch(users ...string) {
	frame, _ := json.Marshal(map[string]any{"watch": users})
	c.frames <- frame
	synctest.Wait()
}

func (c *tab) close() {
	c.cancel()
	synctest.Wait()
}

func (c *tab) Silent() bool { return c.silent.Load() }

func (c *tab) Send(frame any) error {
	c.mu.Lock()
	reading := c.reading
	c.mu.Unlock()
	if reading != nil {
		<-reading
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.told = append(c.told, frame.(status))
	return nil
}

// want checks what the tab has been told since the last check, such as "wren on", and returns it.
func (c *tab) want(want ...string) []status {
	c.t.Helper()
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	told := c.told
	c.told = nil
	var got []string
	for _, s := range told {
		got = append(got, s.UserID+map[bool]string{true: " on", false: " off"}[s.Online])
	}
	if !slices.Equal(got, want) {
		c.t.Fatalf("it was told %.40q; want %.40q", got[:min(len(got), 20)], want[:min(len(want), 20)])
	}
	return told
}
