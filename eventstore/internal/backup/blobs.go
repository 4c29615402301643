package backup

import (
	"context"
	"fmt"

	"github.com/chirper/chirper/eventstore/internal/journal"
)

// Blobs is eventstore.Blobs. A store may have these methods too.
type Blobs interface {
	BlobsOf(eventType string, data []byte) (names []string)
	GetBlob(ctx context.Context, name string) ([]byte, error)
	PutBlob(ctx context.Context, name string, data []byte) error
}

// A blob's line comes after that of the commit that refers to it.
type blob struct {
	Log  string `json:"log"`
	Name string `json:"name"`
	Data []byte `json:"data"`
}

func (e *exporter) writeBlobs(ctx context.Context, p *journal.Partition, c *journal.Commit) error {
	blobs, has := p.Store.(Blobs)
	if !has {
		return nil
	}
	var names []string
	for _, rec := range c.Records {
		for i := 0; i < len(rec.Events) && !rec.Erased; i++ {
			names = append(names, blobs.BlobsOf(rec.Events[i].Type, rec.Events[i].Data)...)
		}
	}
	for _, name := range names {
		data, err := blobs.GetBlob(ctx, name)
		if err == nil && data != nil {
			e.blobs++
			err = e.write(line{Blob: &blob{p.Log, name, data}})
		}
		if err != nil {
			return fmt.Errorf("blob %s of log %s: %w", name, p.Log, err)
		}
	}
	return nil
}

func (im *importer) addBlob(b *blob) error {
	if _, known := im.logs[b.Log]; !known {
		return fmt.Errorf("it has a blob of the log %.60q, which the header doesn't name", b.Log)
	}
	im.blobs++
	switch store := im.stores[b.Log].(type) {
	case nil:
		return nil
	case Blobs:
		return store.PutBlob(im.appending, b.Name, b.Data)
	}
	return fmt.Errorf("the log %s has blobs, and there is nowhere to put them", b.Log)
}
