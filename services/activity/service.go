// Package activity is the service that shows each user their feed and their notifications.
//
// It reads the other three logs and keeps its own copy of all that a feed needs: follows, names,
// chirps and counts. So the feed can be read while every other service is down.
package activity

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/live"
	"github.com/chirper/chirper/internal/timeline"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/activity/activityapi"
)

// Needs is all that the service is given.
type Needs struct {
	Store                        eventstore.Store
	Partitions                   int
	Keys                         *token.Keys
	FriendLog, ChirpLog, LikeLog eventstore.Source

	// WrapFeed, if set, stands in front of the service's own in its GET.
	WrapFeed func(own Feed) Feed
}

type service struct {
	keys          *token.Keys
	inboxes       *eventstore.Entities[inbox]
	people        people
	timelines     *timeline.Timelines
	notifications notifications
	feed          Feed

	// Open sockets subscribe to these.
	updates live.Hub[update]
	follows live.Hub[time.Time] // by user, when their follows changed
}

// Open opens the service's log and returns what there is to run.
func Open(ctx context.Context, needs Needs) (*member.Service, error) {
	log, err := eventstore.OpenLog(ctx, needs.Store, eventstore.LogConfig{Name: activityapi.Log, Partitions: needs.Partitions})
	if err != nil {
		return nil, err
	}
	s := &service{
		keys:      needs.Keys,
		inboxes:   eventstore.NewEntities(log, entity),
		people:    newPeople(needs.Store, needs.FriendLog),
		timelines: timeline.New(needs.Store, needs.ChirpLog, needs.LikeLog),
	}
	if s.feed = s.ownFeed; needs.WrapFeed != nil {
		s.feed = needs.WrapFeed(s.feed)
	}
	s.timelines.Names = s.people.namesOf
	s.notifications = newNotifications(needs.Store, log, s.timelines.Chirps, s.people)
	s.listenForChanges()

	projections := []*eventstore.Consumer{s.people.consumer, s.timelines.Chirps, s.timelines.Counts, s.notifications.consumer}
	return &member.Service{
		Routes:    s.routes(),
		Log:       log,
		Consumers: append(projections, newNotifiers(needs, s.inboxes)...),
	}, nil
}
