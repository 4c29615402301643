package media

import (
	"context"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/media/mediaapi"
)

// entity has the three timers that take an unused picture away: first its URLs, then its key, and then its bytes.
func (s *service) entity() eventstore.Entity[upload] {
	return eventstore.Entity[upload]{Events: events, Apply: apply, Timers: []eventstore.Timer[upload]{{
		Name: "expire",
		Due: func(u upload) time.Time {
			return dueIf(u.exists() && len(u.Uses) == 0 && u.Ended.IsZero(), u.Begun.Expires)
		},
		Prepare: s.hearOfEveryUse,
		Fire: func(u upload, f eventstore.Firing) []eventstore.Payload {
			return []eventstore.Payload{mediaapi.PictureExpired{Ref: u.Begun.Ref, At: f.Now}}
		},
	}, {
		Name:    "destroy",
		Due:     func(u upload) time.Time { return dueIf(u.exists() && !u.Ended.IsZero(), u.settled()) },
		Prepare: s.hearOfEveryUse,
		Fire:    func(u upload, _ eventstore.Firing) []eventstore.Payload { return []eventstore.Payload{u.destroyed()} },
	}, {
		Name: "remove",
		Due:  func(u upload) time.Time { return dueIf(u.Destroyed && !u.Removed, u.settled()) },
		Prepare: func(ctx context.Context, f eventstore.Firing) (eventstore.Effect[upload], error) {
			return nil, s.config.Blobs.DeleteFolder(ctx, folder(f.Key))
		},
		Fire: func(upload, eventstore.Firing) []eventstore.Payload { return []eventstore.Payload{bytesRemoved{}} },
	}}}
}

// settled is when nothing more can happen to a picture that has ended: its ticket has expired, and every
// write that was on its way has landed.
func (u upload) settled() time.Time {
	return slices.MaxFunc([]time.Time{u.Begun.Expires, u.Ended}, time.Time.Compare).Add(u.Begun.Grace)
}

func dueIf(holds bool, at time.Time) time.Time {
	if !holds {
		return time.Time{}
	}
	return at
}

// hearOfEveryUse holds a timer back until the reactors have caught up with chirp's log and friend's. A picture
// only looks unused while this service is behind, and while either of those is down there is no telling.
func (s *service) hearOfEveryUse(ctx context.Context, f eventstore.Firing) (eventstore.Effect[upload], error) {
	for _, catchUp := range s.catchUps {
		if err := catchUp(ctx, f.Due); err != nil {
			return nil, err
		}
	}
	return nil, nil
}
