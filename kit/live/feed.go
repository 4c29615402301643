package live

import (
	"context"
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

// A Feed serves sockets that each watch one topic of a projection. For anything more, use a [Hub].
type Feed struct {
	projection *eventstore.Consumer
	hub        Hub[Frame]
	handlers   []func(eventstore.Event)
}

// NewFeed returns a feed of a projection's changes. Call it, and [On], before the projection runs.
func NewFeed(projection *eventstore.Consumer) *Feed {
	f := &Feed{projection: projection}
	f.hub.Listen(projection, func(e eventstore.Event) {
		for _, handle := range f.handlers {
			handle(e)
		}
	})
	return f
}

// On says what the sockets of which topic are sent for one type of event. A nil frame sends nothing.
// The frame is encoded as JSON once, however many sockets get it. The projection waits for toFrame, so
// that must do no I/O.
func On[P eventstore.Payload](f *Feed, toFrame func(eventstore.Event, P) (topic string, frame any)) {
	f.handlers = append(f.handlers, func(e eventstore.Event) {
		if payload, ok := As[P](e); ok {
			if topic, frame := toFrame(e, payload); frame != nil {
				f.hub.Publish(topic, JSON(frame))
			}
		}
	})
}

// Serve upgrades the request to a socket. It sends what snapshot reads from the projection's tables, and
// then a frame for each of the topic's events. If frames were lost, because the client is slow or the
// projection was rebuilt, it sends a new snapshot in their place.
//
// No change is missed, but the first frames after a snapshot may be of events that it already includes.
// So let a frame say how things are, such as a new total, and not what to add.
//
// The first snapshot is read before the upgrade, so its error is the request's response. For a topic that
// doesn't exist, return [kit.NotFound]. The client may have just created it, so Serve then lets the
// projection catch up with its log, and asks once more. A later error closes the socket, as in [kit.ServeSocket].
func (f *Feed) Serve(w http.ResponseWriter, r *http.Request, topic string, snapshot func(context.Context) (any, error)) error {
	changes := f.hub.Subscribe(topic)
	defer changes.Close()
	state, err := snapshot(r.Context())
	if kit.NotFound.Is(err) && f.catchUp(r.Context()) {
		changes.Take() // The new snapshot has them.
		state, err = snapshot(r.Context())
	}
	if err != nil {
		return err
	}
	return kit.ServeSocket(w, r, func(ctx context.Context, socket *kit.Socket) error {
		err := socket.Send(state)
		for err == nil {
			select {
			case <-changes.Ready:
				if frames, gap := changes.Take(); !gap {
					err = Send(ctx, socket, "", frames)
				} else if state, err = snapshot(ctx); err == nil {
					err = socket.Send(state)
				}
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return err
	})
}

// catchUp reports whether the projection has reached the end of its log within a second.
func (f *Feed) catchUp(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	heads, err := f.projection.Source().Heads(ctx)
	return err == nil && f.projection.Await(ctx, heads.Offsets) == nil
}
