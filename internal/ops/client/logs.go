package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/chirper/chirper/eventstore"
)

// pagePatience lets an export outlast the restart of an instance or a gateway.
const pagePatience = 30 * time.Second

// Logs is as much of a Store as [eventstore.Export] needs, read from the services of a running system. The
// client needs an operator's token.
type Logs struct {
	eventstore.Store // nil
	Client           Client
}

// Commits implements [eventstore.Store].
func (l Logs) Commits(ctx context.Context, from eventstore.Slot, limit int) (commits []eventstore.Commit, _ error) {
	path := fmt.Sprintf("/api/operator/logs/%s/commits?from=%d&limit=%d", url.PathEscape(from.Log), from.Number, limit)
	if from.Partition >= 0 {
		path += fmt.Sprintf("&partition=%d", from.Partition)
	}
	ctx, cancel := context.WithTimeout(ctx, pagePatience)
	defer cancel()
	var page []struct {
		Slot int64
		Data []byte
	}
	err := l.Client.Retry(ctx, http.MethodGet, path, nil, &page)
	for _, c := range page {
		commits = append(commits, eventstore.Commit{Number: c.Slot, Data: c.Data})
	}
	return commits, err
}

// Settle implements [eventstore.Store]. That is left to the service.
func (Logs) Settle(context.Context, eventstore.Slot) error { return nil }
