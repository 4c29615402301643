package locator

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/settings"
)

// A Client is an instance's end of the locator.
type Client struct {
	Describe func() Registration
	Token    func() string

	announced broadcast.Signal // this instance has changed
	changed   broadcast.Signal // the list has changed

	mu       sync.Mutex
	lists    map[string]receivedList // by the gateway's id
	list     List                    // all of those in one
	verdicts map[string]verdict      // by the gateway's URL, or by its id if it polls
}

type receivedList struct {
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
// While the service has no ready instance, there is none to switch to.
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

// Impatient returns a context in which [Client.Find] fails at once if the service is down.
func Impatient(ctx context.Context) context.Context { return context.WithValue(ctx, impatient{}, true) }

// Announce sends the next heartbeat now.
func (c *Client) Announce() { c.announced.Notify() }

func (c *Client) registration() Registration {
	self := c.Describe()
	self.Settings, self.WasRefused = settings.Process.Changes(), c.Refusal() != nil
	if self.Contract != nil {
		self.ContractHash = self.Contract.hash
	}
	return self
}

// receive merges one gateway's view with those of the others.
func (c *Client) receive(v view) {
	if settings.Process.Merge(v.Settings); v.List == nil {
		return // It is warming up.
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lists == nil {
		c.lists = map[string]receivedList{}
	}
	c.lists[v.From] = receivedList{v.List, time.Now()}
	maps.DeleteFunc(c.lists, func(_ string, received receivedList) bool { return time.Since(received.at) > heartbeatTimeout })
	var all List
	for _, received := range c.lists {
		all = append(all, received.list...)
	}
	if all = sorted(all); !slices.Equal(all, c.list) {
		c.list = all
		c.changed.Notify()
	}
}
