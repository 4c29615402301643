package live

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

// A Frame is a message that gives its bytes for a reader's socket, or none if it is not for that reader.
type Frame func(ctx context.Context, reader string) ([]byte, error)

// JSON returns a frame that is the same for every reader. It is encoded once, when the first one wants it.
func JSON(value any) Frame {
	encode := sync.OnceValues(func() ([]byte, error) { return json.Marshal(value) })
	return func(context.Context, string) ([]byte, error) { return encode() }
}

// Send writes frames to a reader's socket, in few system calls.
func Send(ctx context.Context, socket *kit.Socket, reader string, frames []Frame) error {
	encoded := make([][]byte, 0, len(frames))
	for _, frame := range frames {
		if bytes, err := frame(ctx, reader); err != nil {
			return err
		} else if bytes != nil {
			encoded = append(encoded, bytes)
		}
	}
	return socket.SendEncoded(encoded)
}

// As returns an event's payload if it is a P.
func As[P eventstore.Payload](e eventstore.Event) (payload P, ok bool) {
	ok = e.Type == payload.EventType() && json.Unmarshal(e.Data, &payload) == nil
	return payload, ok
}

// Freshen gives a projection a second to apply the events that have reached this process. It is for a
// client that has just written, and can't send Chirper-After.
func Freshen(ctx context.Context, projection *eventstore.Consumer) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = projection.AwaitReceived(ctx) // A projection that is behind still serves.
}
