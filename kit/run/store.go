package run

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/stores"
)

// OpenStore opens one service's own store. With "sqlite" or nothing for url, that is the file NAME.db in
// the data folder. With a cassandra:// URL, it is a keyspace of that cluster.
func OpenStore(ctx context.Context, url, data, name string) (eventstore.Store, error) {
	set, err := stores.At(url, data)
	if err != nil {
		return nil, err
	}
	return set.Open(ctx, name)
}
