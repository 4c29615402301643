package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/services/media"
	"github.com/chirper/chirper/services/media/mediaapi"
)

// pictures are the blobs of media's log, which an export carries as they are stored: encrypted.
type pictures struct {
	store          blob.Store
	found, missing int
}

// in returns the stores of some logs, with these blobs in media's.
func (p *pictures) in(logs map[string]eventstore.Store) map[string]eventstore.Store {
	if logs = maps.Clone(logs); logs[mediaapi.Log] != nil {
		logs[mediaapi.Log] = eventstore.WithBlobs(logs[mediaapi.Log], p)
	}
	return logs
}

func (*pictures) BlobsOf(eventType string, data []byte) []string {
	var uploaded mediaapi.PictureUploaded
	if eventType != uploaded.EventType() || json.Unmarshal(data, &uploaded) != nil {
		return nil
	}
	return media.Blobs(uploaded)
}

func (p *pictures) GetBlob(ctx context.Context, name string) ([]byte, error) {
	data, err := p.store.Get(ctx, name)
	if errors.Is(err, blob.ErrNotFound) {
		p.missing++
		return nil, nil
	}
	p.found++
	return data, err
}

func (p *pictures) PutBlob(ctx context.Context, name string, data []byte) error {
	return p.store.Put(ctx, name, data)
}

// reportMissing lets a few pass, since a picture may be erased during an export. If all are missing, the
// place must be the wrong one.
func (p *pictures) reportMissing(cmd *cobra.Command) error {
	if p.missing > 0 && p.found == 0 {
		return fmt.Errorf("the export has no pictures, because none is in %s: name their place with --media, or leave that log out with --only", p.store)
	} else if p.missing > 0 {
		cmd.PrintErrf("left out: %d files of pictures, which are not in %s\n", p.missing, p.store)
	}
	return nil
}

// servedBlobs is as much of a blob store as an export needs, read from a running media service.
type servedBlobs struct {
	blob.Store // nil
	client     client.Client
}

func (servedBlobs) String() string { return "the media service's store" }

func (s servedBlobs) Get(ctx context.Context, name string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second) // long enough for an instance to restart
	defer cancel()
	var response struct{ Sealed []byte }
	err := s.client.Retry(ctx, http.MethodGet, media.SealedURL(name), nil, &response)
	if problem.Is(err, problem.NotFound) {
		return nil, blob.ErrNotFound
	}
	return response.Sealed, err
}
