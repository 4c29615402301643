package timeline

import (
	"context"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// Fill adds counts, names and, unless reader is empty, whether the reader likes and has reposted each chirp.
func (t *Timelines) Fill(ctx context.Context, reader string, chirps []Chirp) error {
	keys := make([]string, len(chirps))
	for i := range chirps {
		keys[i] = chirpapi.Key(chirps[i].UserID, chirps[i].UUID)
	}
	if err := t.count(ctx, chirps, keys); err != nil {
		return err
	}
	if err := t.name(ctx, chirps); err != nil || reader == "" {
		return err
	}
	return t.mark(ctx, reader, chirps, keys)
}

func (t *Timelines) count(ctx context.Context, chirps []Chirp, keys []string) error {
	likes, err := t.counts.ScanEach(ctx, keys, eventstore.Range{Limit: 2}) // as Lookup does, without its map
	if err != nil {
		return err
	}
	tallies, err := t.tallies.ScanEach(ctx, keys, eventstore.Range{Limit: eventstore.MaxPartitions})
	if err != nil {
		return err
	}
	for i := range chirps {
		c := &chirps[i]
		if len(likes[i]) > 0 {
			c.Likes, c.LikesOffset = likes[i][0].Value, likes[i][0].Version
		}
		c.Replies, c.Reposts, c.CountsVersion = sum(tallies[i])
	}
	return nil
}

func (t *Timelines) name(ctx context.Context, chirps []Chirp) error {
	if t.Names == nil {
		return nil
	}
	ids := Authors(chirps)
	for i := range chirps {
		if by := chirps[i].RepostedBy; len(by) > 0 {
			ids = append(ids, by[0])
		}
	}
	names, err := t.Names(ctx, ids)
	for i := range chirps {
		c := &chirps[i]
		if c.Name = names[c.UserID]; len(c.RepostedBy) > 0 {
			c.RepostedByName = names[c.RepostedBy[0]]
		}
	}
	return err
}

// mark says what the reader did to chirps that have their counts. It asks only about those that anyone did it to.
func (t *Timelines) mark(ctx context.Context, reader string, chirps []Chirp, keys []string) error {
	var anyLikes, anyReposts []string
	for i := range chirps {
		if chirps[i].Likes > 0 {
			anyLikes = append(anyLikes, keys[i])
		}
		if chirps[i].Reposts > 0 {
			anyReposts = append(anyReposts, keys[i])
		}
	}
	liked, err := among(ctx, t.liked, reader, anyLikes)
	if err != nil {
		return err
	}
	reposted, err := among(ctx, t.reposted, reader, anyReposts)
	marks := make([]struct{ liked, reposted bool }, len(chirps))
	for i, key := range keys {
		marks[i].liked, marks[i].reposted = has(liked, key), has(reposted, key)
		chirps[i].Liked, chirps[i].Reposted = &marks[i].liked, &marks[i].reposted
	}
	return err
}

// few is how many rows of one key are read whole, since that can be cached.
const few = 256

// among returns at least those rows of a key that have one of the sort keys.
func among[V any](ctx context.Context, table *eventstore.Table[V], key string, sorts []string) ([]eventstore.Entry[V], error) {
	if len(sorts) == 0 {
		return nil, nil
	}
	rows, err := table.Scan(ctx, key, eventstore.Range{Limit: few})
	if len(rows) < few {
		return rows, err
	}
	return table.Get(ctx, []string{key}, sorts)
}

func has(rows []eventstore.Entry[bool], sort string) bool {
	return slices.ContainsFunc(rows, func(row eventstore.Entry[bool]) bool { return row.Sort == sort })
}

// Authors returns each chirp's author.
func Authors(chirps []Chirp) []string {
	authors := make([]string, len(chirps))
	for i := range chirps {
		authors[i] = chirps[i].UserID
	}
	return authors
}
