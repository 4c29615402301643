// Package chirp is the service that knows what everyone has posted.
//
// It shows each chirp with its number of likes, yet never asks the like service: it reads that
// service's log and keeps the counts itself. With like down, it shows the last that it heard.
package chirp

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/timeline"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// Needs is all that the service is given.
type Needs struct {
	Store      eventstore.Store
	Partitions int
	Keys       *token.Keys
	LikeLog    eventstore.Source

	// WrapFill, if set, stands in front of the service's own in its GETs.
	WrapFill func(own Fill) Fill
}

// A Fill adds to chirps their counts, and whether the reader likes them.
type Fill func(ctx context.Context, reader string, chirps []timeline.Chirp) error

type service struct {
	keys      *token.Keys
	chirps    *eventstore.Entities[chirp]
	timelines *timeline.Timelines
	fill      Fill
}

// Open opens the service's log and returns what there is to run.
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	log, err := eventstore.OpenLog(ctx, needs.Store, eventstore.LogConfig{Name: chirpapi.Log, Partitions: needs.Partitions})
	if err != nil {
		return nil, err
	}
	s := &service{
		keys:      needs.Keys,
		chirps:    eventstore.NewEntities(log, entity),
		timelines: timeline.New(needs.Store, log, needs.LikeLog),
	}
	if s.fill = s.timelines.Fill; needs.WrapFill != nil {
		s.fill = needs.WrapFill(s.fill)
	}
	return &member.Service{
		Routes:    s.routes(),
		Log:       log,
		Consumers: []*eventstore.Consumer{s.timelines.Chirps, s.timelines.Counts},
	}, nil
}
