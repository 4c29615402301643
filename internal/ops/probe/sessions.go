package probe

import (
	"context"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
)

// Prefix begins the id of each account that the probes use.
const Prefix = "probe-"

const (
	permanentUUID = "9f0be5a0-0000-4000-8000-000000000001"

	// renewAfter is well within a friend token's hour, so that liking still works during an outage of friend.
	renewAfter = 10 * time.Minute
)

// sessions are the probes' accounts, signed in.
type sessions struct {
	author, reader, writer client.Client
	since                  time.Time
}

// Prepare makes the probes' accounts unless they exist, and signs them in. It waits for friend and
// then for chirp for as long as ctx lasts. It may be repeated.
func (p *Prober) Prepare(ctx context.Context) error {
	if err := p.signIn(ctx); err != nil {
		return err
	}
	c := p.sessions.Load()
	permanent := client.Fields{"uuid": permanentUUID, "message": "The probes read and like this chirp to see what works."}
	if err := c.author.Retry(ctx, http.MethodPost, "/api/chirps/"+p.author.ID, permanent, nil); err != nil {
		return err
	}

	// A prober that was killed may have left a chirp behind.
	var leftovers []struct{ UUID string }
	if err := c.writer.Do(ctx, http.MethodGet, "/api/chirps/"+p.writer.ID, nil, &leftovers); err != nil && !client.IsTransient(err) {
		return err
	}
	for _, postUUID := range leftovers {
		err := c.writer.Retry(ctx, http.MethodDelete, "/api/chirps/"+p.writer.ID+"/"+postUUID.UUID, nil, nil)
		if err != nil && !problem.Is(err, problem.NotFound) {
			return err
		}
	}
	return nil
}

func (p *Prober) signIn(ctx context.Context) error {
	users, err := joinAll(ctx, p.visitor, p.author, p.reader, p.writer)
	if err != nil {
		return err
	}
	c := &sessions{author: users[0].Client, reader: users[1].Client, writer: users[2].Client, since: time.Now()}
	if c.reader.FriendToken, err = users[1].Follow(ctx, p.author.ID); err != nil {
		return err
	}
	p.sessions.Store(c)
	return nil
}
