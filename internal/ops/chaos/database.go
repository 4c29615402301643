package chaos

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/chirper/chirper/internal/ops/localcassandra"
)

// longestPrefix is what a store URL allows.
const longestPrefix = 32

// A store is where the services keep their data.
type store struct {
	url  string
	node *url.URL // if it is one that a link can stand in front of
}

// addDatabase describes the local nodes to the supervisor, if the store is those.
func (s *ownSystem) addDatabase(ctx context.Context, run string, say func(string)) (store, error) {
	about, storeURL := "SQLite", s.Store
	switch s.Store {
	case "sqlite":
	case "cassandra":
		cluster, err := localcassandra.PrepareCluster(ctx, filepath.Join(s.data, "cassandra"), s.Nodes, localcassandra.Options{}, say)
		if err != nil {
			return store{}, err
		}
		program := cluster.Program()
		s.processes.Add(program)
		about, storeURL = fmt.Sprintf("a local Cassandra cluster of %d", program.Instances), cluster.URL()
	default:
		// Keyspaces of its own keep the run away from any system that uses the same URL.
		base, options, _ := strings.Cut(s.Store, "?")
		base = strings.TrimSuffix(base, "/") + "_" + run
		prefix := base[strings.LastIndex(base, "/")+1:]
		if len(prefix) > longestPrefix {
			return store{}, fmt.Errorf("a run adds to the keyspace prefix in --store, so give one of at most %d characters", longestPrefix-len("_"+run))
		}
		about, storeURL = "Cassandra, in the keyspaces "+prefix+"_*", base+"?"+options
	}
	s.about = fmt.Sprintf("%d gateways and %d of each service, on %s", gateways, s.Replicas, about)

	// The driver asks a node for its own address and those of its peers, and keeps only the URL's port for
	// the former. So a link must listen on the node's address, and can't come between it and more nodes.
	u, err := url.Parse(storeURL)
	if err != nil || !net.ParseIP(u.Hostname()).IsLoopback() {
		u = nil
	}
	return store{storeURL, u}, nil
}

// toStore returns the store URL for one instance.
func (s *ownSystem) toStore(instance string, st store) (_ string, err error) {
	if st.node == nil {
		return st.url, nil
	}
	through, node := *st.node, net.JoinHostPort(st.node.Hostname(), cmp.Or(st.node.Port(), "9042"))
	through.Host, err = s.link(instance, "database").Listen(s.life, st.node.Hostname(), func() string { return node })
	return through.String(), err
}
