package eventstore

import (
	"context"
	"io"

	"github.com/chirper/chirper/eventstore/internal/backup"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Export writes logs, each given by its name and its store, as JSON lines. They include private events,
// offsets, epochs and command ids: all that [Import] needs to make the same logs elsewhere. Progress is
// told how many events have been written so far.
func Export(ctx context.Context, w io.Writer, stores map[string]Store, progress func(events int64)) error {
	return backup.Export(ctx, w, adaptAll(stores), progress)
}

// Import reads what [Export] wrote into stores that have no such logs yet. Entity indexes are made
// anew, and consumers start from the first event.
//
// Until the whole file is in, the logs are marked so that nothing opens them. After a failure, the
// same export can be imported again.
func Import(ctx context.Context, r io.Reader, stores map[string]Store, progress func(events int64)) error {
	return backup.Import(ctx, r, adaptAll(stores), progress)
}

func adaptAll(stores map[string]Store) map[string]storage.Store {
	adapted := map[string]storage.Store{}
	for log, store := range stores {
		adapted[log] = storeAdapter{store}
	}
	return adapted
}
