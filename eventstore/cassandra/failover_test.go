package cassandra

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
)

// A behaviour is what a mock node does with a query. It may write to its connection meanwhile.
type behaviour func(ctx context.Context, conn io.Writer) error

func healthy(context.Context, io.Writer) error { return nil }
func dead(context.Context, io.Writer) error    { return gocql.ErrNoConnections }

func frozen(ctx context.Context, _ io.Writer) error {
	<-ctx.Done()
	return ctx.Err()
}

// slow takes 3 seconds, and sends nothing meanwhile.
func slow(ctx context.Context, _ io.Writer) error {
	select {
	case <-time.After(3 * time.Second):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// busy takes as long, but answers other queries meanwhile.
func busy(_ context.Context, conn io.Writer) error {
	for range 10 {
		time.Sleep(300 * time.Millisecond)
		_, _ = conn.Write([]byte("an answer"))
	}
	return nil
}

// freezing is busy for a while, and then frozen.
func freezing(ctx context.Context, conn io.Writer) error {
	return errors.Join(busy(ctx, conn), frozen(ctx, conn))
}

// A mockCluster has the nodes "1", "2" and so on, each at the far end of a pipe.
type mockCluster struct {
	store      *Store
	conns      map[string]net.Conn // by address
	behaviours []behaviour
}

func (m *mockCluster) DialContext(_ context.Context, _, addr string) (net.Conn, error) {
	near, far := net.Pipe()
	m.conns[addr] = far
	return near, nil
}

func newMockCluster(t *testing.T, behaviours []behaviour) *mockCluster {
	m := &mockCluster{conns: map[string]net.Conn{}, behaviours: behaviours}
	m.store = &Store{nodes: newNodes(""), dialer: &dialer{Dialer: m}}
	for i := range byte(len(behaviours)) {
		node := new(gocql.HostInfo).SetConnectAddress(net.IPv4(127, 0, 0, i+1))
		node.SetHostID(string('1' + i))
		m.store.nodes.AddHost(node)
		dialed, _ := m.store.dialer.DialHost(t.Context(), node)
		conn := dialed.Conn
		t.Cleanup(func() { _ = conn.Close() })
		go func() { _, _ = io.Copy(io.Discard, conn) }()
	}
	return m
}

// ask returns the nodes that were asked, and how long it took.
func (m *mockCluster) ask(ctx context.Context) (asked string, took time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var mu sync.Mutex
	var ids []string
	begun := time.Now()
	err = m.store.exec(ctx, func(ctx context.Context) error {
		node := m.store.nodes.Pick(new(gocql.Query).WithContext(ctx))().Info()
		mu.Lock()
		ids = append(ids, node.HostID())
		mu.Unlock()
		return m.behaviours[node.HostID()[0]-'1'](ctx, m.conns[node.ConnectAddressAndPort()])
	})
	synctest.Wait()
	return strings.Join(slices.Clone(ids), " "), time.Since(begun), err
}

func TestFailover(t *testing.T) {
	for name, c := range map[string]struct {
		nodes []behaviour
		asked string
		took  time.Duration
		next  string // who is asked first the next time; nobody, if the query fails
	}{
		"a healthy node is the only one asked":  {[]behaviour{healthy, healthy, healthy}, "1", 0, "1"},
		"a dead node costs no time":             {[]behaviour{dead, healthy, healthy}, "1 2", 0, "2"},
		"a frozen node costs one wait":          {[]behaviour{frozen, healthy, healthy}, "1 2", patience, "2"},
		"a dead node after a frozen one":        {[]behaviour{frozen, dead, healthy}, "1 2 3", patience, "3"},
		"a busy node is not taken for frozen":   {[]behaviour{busy, healthy, healthy}, "1", 3 * time.Second, "1"},
		"a busy node may freeze":                {[]behaviour{freezing, healthy, healthy}, "1 2", 3*time.Second + patience, "2"},
		"a lone slow node is asked once":        {[]behaviour{slow}, "1", 3 * time.Second, "1"},
		"a slow node's answer still counts":     {[]behaviour{slow, frozen, dead}, "1 2 3", 3 * time.Second, "1"},
		"all frozen lasts until the deadline":   {[]behaviour{frozen, frozen, frozen}, "1 2 3", 5 * time.Second, ""},
		"a large cluster gets only a few tries": {[]behaviour{dead, dead, dead, dead, dead}, "1 2 3", 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cluster := newMockCluster(t, c.nodes)
				asked, took, err := cluster.ask(t.Context())
				if asked != c.asked || took != c.took || errors.Is(err, eventstore.ErrUnavailable) != (c.next == "") {
					t.Fatalf("it asked %s in %s, and ended with %v; want %s in %s", asked, took, err, c.asked, c.took)
				}
				if asked, _, _ := cluster.ask(t.Context()); !strings.HasPrefix(asked, c.next) {
					t.Errorf("the next query went to %s; want %s first", asked, c.next)
				}
			})
		})
	}
}
