// Package search is the service that finds chirps and people. It joined late, and needed nothing from
// the others but their streams, which it reads from the first event.
//
// Each instance has a whole index of its own, in a SQLite file. A consumer of the event store may
// apply an event twice, and makes that harmless. This one stores its offsets in the same transaction
// as the rows, and so applies each event once.
package search

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/kit/fair"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// Name is the service's.
const Name = "search"

const fileCheck = 250 * time.Millisecond

// Searches leave one of the file's readers free for the short reads that every request makes.
var searchLimits = fair.Limits{What: "searches", Size: readers - 2, Reserve: 1}

type service struct {
	env            *kit.Env
	file           *file
	chirps, people *index
	turns          *fair.Pool
}

// New opens this instance's index as it is, and returns what there is to run.
func New(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	path := filepath.Join(env.Data, fmt.Sprintf("%s-%d.db", env.Name, env.Instance))
	s := &service{env: env}
	opened, err := s.open(ctx, path, env.Stream(friendapi.Log), env.Stream(chirpapi.Log))
	if err == nil {
		erasure.JoinWithoutLog(env, opened, s.erase)
	}
	return opened, err
}

func (s *service) open(ctx context.Context, path string, friendLog, chirpLog eventstore.Source) (*kit.Service, error) {
	s.file, s.turns = &file{path: path}, fair.NewPool(searchLimits)
	if err := s.file.open(ctx); err != nil {
		return nil, err
	}
	s.chirps = &index{file: s.file, table: chirpsTable, source: chirpLog, change: chirpChange}
	s.people = &index{file: s.file, table: peopleTable, source: friendLog, change: personChange}
	return &kit.Service{
		Routes:      s.routes(),
		Projections: []eventstore.Projection{s.chirps, s.people},
		Tasks:       []func(context.Context){s.run, s.chirps.trackHeads, s.people.trackHeads, s.file.scrubWhenAsked},
	}, nil
}

// run fills the file, and a new one whenever that is deleted.
func (s *service) run(ctx context.Context) {
	defer s.file.close()
	for {
		var readers sync.WaitGroup
		reading, stop := context.WithCancel(ctx)
		readers.Go(func() { s.chirps.follow(reading) })
		readers.Go(func() { s.people.follow(reading) })
		for there := true; there; {
			there = kit.Sleep(ctx, fileCheck) && !s.file.deleted()
		}
		stop()
		readers.Wait()
		if ctx.Err() != nil {
			return
		}
		slog.Warn("the index was deleted: building it again", "file", s.file.path)
		_ = kit.Retry(ctx, func(func()) error {
			s.file.close()
			err := s.file.open(ctx)
			if err != nil {
				slog.Error("can't make a new index", "error", err)
			}
			return err
		})
	}
}
