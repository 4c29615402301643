package cassandra

import (
	"context"
	"slices"
	"sync"

	"github.com/gocql/gocql"
)

// nodes is the driver's host policy. It chooses nothing: each query names its node, with [on].
//
// All queries go to one coordinator for as long as that answers. A partition's proposals then get
// their ballots from one clock, and the failure of any other node costs this process nothing.
type nodes struct {
	gocql.HostSelectionPolicy // for the notices that are of no use here
	dc                        string

	mu        sync.Mutex
	line      []*gocql.HostInfo // The coordinator is first. The driver adds them in a random order.
	connected bool
}

func newNodes(dc string) *nodes {
	return &nodes{HostSelectionPolicy: gocql.RoundRobinHostPolicy(), dc: dc}
}

// up returns the nodes in line that are not known to be down.
func (n *nodes) up() []*gocql.HostInfo {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(n.line), func(node *gocql.HostInfo) bool { return !node.IsUp() })
}

// prefer makes a node the coordinator, and sends those before it to the back of the line.
func (n *nodes) prefer(node *gocql.HostInfo) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if i := slices.Index(n.line, node); i > 0 {
		n.line = slices.Concat(n.line[i:], n.line[:i])
	}
}

func (n *nodes) none() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(n.line) == 0
}

func (n *nodes) IsLocal(node *gocql.HostInfo) bool { return n.dc == "" || node.DataCenter() == n.dc }

func (n *nodes) AddHost(node *gocql.HostInfo) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.IsLocal(node) && !slices.Contains(n.line, node) {
		n.line = append(n.line, node)
	}
}

func (n *nodes) RemoveHost(node *gocql.HostInfo) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.line = slices.DeleteFunc(n.line, func(known *gocql.HostInfo) bool { return known.HostID() == node.HostID() })
}

func (n *nodes) HostUp(node *gocql.HostInfo) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.connected = n.connected || n.IsLocal(node)
}

// Ready lets a session start without waiting for a node that is frozen.
func (n *nodes) Ready() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.connected
}

type nodeKey struct{}

// on returns a context that sends queries to a node.
func on(ctx context.Context, node *gocql.HostInfo) context.Context {
	return context.WithValue(ctx, nodeKey{}, node)
}

func (n *nodes) Pick(query gocql.ExecutableQuery) gocql.NextHost {
	node, _ := query.Context().Value(nodeKey{}).(*gocql.HostInfo)
	return func() gocql.SelectedHost {
		if node == nil {
			return nil
		}
		only := picked{node}
		node = nil
		return only
	}
}

type picked struct{ node *gocql.HostInfo }

func (p picked) Info() *gocql.HostInfo { return p.node }
func (picked) Mark(error)              {}
