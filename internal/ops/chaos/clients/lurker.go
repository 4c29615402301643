package clients

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// lurker is the account that follows all the others, never posts, and has a [Page] open.
func (c *Crowd) lurker() string { return history.Lurker + c.run }

func (c *Crowd) setUpLurker(ctx context.Context) error {
	var follows []*history.Op
	for _, friend := range c.accounts {
		follows = append(follows, c.write(history.Follow, c.lurker(), friend))
	}
	if err := c.join(ctx, c.lurker()); err != nil {
		return err
	}
	return c.inTurn(ctx, follows...)
}

// lurk downloads one service's share of its data, and replaces its avatar.
func (d *device) lurk(ctx context.Context) {
	service := pick(d.rng, []string{"friend", "chirp", "like", "activity", "media", "presence"})
	if slices.Contains(d.services, service) {
		d.try(ctx, d.read(history.ReadArchive, d.lurker(), service), 3*time.Second)
	}
	if !slices.Contains(d.services, "media") {
		return
	}
	set := d.write(history.SetAvatar, d.lurker(), "")
	if set.Picture = d.upload(ctx, set.User); set.Picture != "" {
		set.Text = path.Base(set.Picture)
		_ = d.inTurn(ctx, set)
	}
}
