package run

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/eventstore/sqlite"
)

// OpenStore opens one service's own store. With "sqlite" or nothing for url, that is the file NAME.db in
// the data folder. With a cassandra:// URL, it is a keyspace of that cluster.
func OpenStore(ctx context.Context, url, data, name string) (eventstore.Store, error) {
	cluster, err := parseStore(url)
	if err != nil {
		return nil, err
	}
	if cluster == nil {
		return sqlite.Open(ctx, filepath.Join(data, name+".db"))
	}
	return cassandra.Open(ctx, *cluster, name)
}

// parseStore returns nil for SQLite.
func parseStore(url string) (*cassandra.Config, error) {
	switch strings.ToLower(strings.TrimSpace(url)) {
	case "", "sqlite":
		return nil, nil
	case "cassandra":
		return nil, errors.New(`only "chirper dev" starts a Cassandra node: give --store the cassandra:// URL of one that runs`)
	}
	cluster, err := cassandra.ParseURL(url)
	if err != nil {
		return nil, fmt.Errorf("--store is sqlite or a cassandra:// URL: %w", err)
	}
	return &cluster, nil
}
