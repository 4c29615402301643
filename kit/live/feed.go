package live

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

// A Feed serves sockets that each watch one topic of a projection. For anything more, use a [Hub].
type Feed struct {
	hub      Hub[Frame]
	handlers []func(eventstore.Event)
}

// NewFeed returns a feed of a projection's changes. Call it, and [On], before the projection runs.
func NewFeed(projection *eventstore.Consumer) *Feed {
	f := new(Feed)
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
func (f *Feed) Serve(w http.ResponseWriter, r *http.Request, topic string, snapshot func(context.Context) (any, error)) error {
	return kit.ServeSocket(w, r, func(ctx context.Context, socket *kit.Socket) error {
		changes := f.hub.Subscribe(topic)
		defer changes.Close()
		sendSnapshot := func() error {
			frame, err := snapshot(ctx)
			if err != nil {
				return err
			}
			return socket.Send(frame)
		}
		err := sendSnapshot()
		for err == nil {
			select {
			case <-changes.Ready:
				if frames, gap := changes.Take(); gap {
					err = sendSnapshot()
				} else {
					err = Send(ctx, socket, "", frames)
				}
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return err
	})
}
