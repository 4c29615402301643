package eventstore

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chirper/chirper/eventstore/internal/aggregate"
	"github.com/chirper/chirper/eventstore/internal/journal"
)

// commandsAtOnce leaves most of a writer's queue, and of each commit, to other callers.
const commandsAtOnce = 128

// ExecuteEach runs a decision on every entity whose key starts with group and a slash, as a command with
// this id. It returns when all are durable, and ignores their answers and rejections.
//
// No index lists entities, so it reads the group's whole partition, in bounded memory. It stores its
// progress under the group and the id. After an error or a crash, the same call goes on from there, and once
// it has succeeded it reaches only entities that are new since.
func ExecuteEach[S, A any](ctx context.Context, es *Entities[S], group, id string, decide Decision[S, A]) error {
	if id == "" {
		return errors.New("ExecuteEach needs an id, since it may reach an entity twice")
	}
	partition, prefix := es.partitionOf(group), group+"/"
	writer := es.writers[partition]
	sweep := journal.Sweep{
		Partition: es.log.partitions[partition],
		Name:      "each " + prefix + id,
		Pick:      func(rec journal.Record) bool { return rec.Seq == 1 && strings.HasPrefix(rec.Key, prefix) },
		Work: func(ctx context.Context, firsts []journal.Record) error {
			for some := range slices.Chunk(firsts, commandsAtOnce) {
				var sent []*aggregate.Request[S]
				for _, first := range some {
					req, err := newRequest(ctx, es, Command{Key: first.Key, ID: id}, decide)
					if err == nil {
						err = writer.Tell(ctx, req)
					}
					if sent = append(sent, req); err != nil {
						return err
					}
				}
				for _, req := range sent {
					if err := writer.Await(ctx, req).Err; err != nil {
						return err
					}
				}
			}
			return nil
		},
	}
	if err := sweep.Partition.Refresh(ctx); err != nil {
		return err
	}
	return sweep.Run(ctx)
}
