package eventstore

import "context"

// Blobs are payloads that are too large for events, and are kept elsewhere under names that events refer to
// (the claim check).
type Blobs interface {
	// BlobsOf returns the names that an event brings into use, if any.
	BlobsOf(eventType string, data []byte) (names []string)

	// GetBlob returns nil for a blob that is not there, and an export then goes on without it. A blob may
	// have up to 20 MiB.
	GetBlob(ctx context.Context, name string) ([]byte, error)

	PutBlob(ctx context.Context, name string, data []byte) error
}

// WithBlobs returns a store for [Export] and [Import], which then carry its log's blobs too. They leave out
// those of events that an [Erasure] has redacted.
func WithBlobs(store Store, blobs Blobs) Store { return storeWithBlobs{store, blobs} }

type storeWithBlobs struct {
	Store
	blobs Blobs
}

// A blobsAdapter is a storeAdapter that is also a backup.Blobs.
type blobsAdapter struct {
	storeAdapter
	Blobs
}
