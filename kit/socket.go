package kit

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/internal/socket"
)

// A Socket is the server's end of a WebSocket that speaks JSON:
//
//	Send(v any) error                  writes v as one frame, and waits while the client is slow
//	SendEncoded(frames [][]byte) error the same for frames that are JSON already
//	Receive(ctx, v any) error          waits for the client's next frame, and decodes it into v
//	Frames <-chan []byte               the same frames, for a select; see [DecodeFrame]
//	Silent() bool                      reports whether the client was dropped for answering no ping
//
// Only the client's latest frame is kept, and a frame may have 256 KiB.
type Socket = socket.Conn

// ServeSocket upgrades the request and runs talk. It pings the client, and ends talk's context when
// the client is gone or the service stops. The close code tells the client what to do next:
//
//	1000  talk returned nil: there is no more to send
//	1001  the service is stopping: connect again
//	1008  talk returned a [Problem] with a 4xx status, which the close reason names: don't connect again
//	1013  talk returned any other error: connect again
func ServeSocket(w http.ResponseWriter, r *http.Request, talk func(context.Context, *Socket) error) error {
	if !IsSocket(r) {
		return Invalid.Errorf("this route is a WebSocket: connect with a WebSocket client")
	}
	socket.Serve(w, r, talk)
	return nil
}

// SendEach sends a frame for each value, in few system calls.
func SendEach[T any](s *Socket, values []T) (err error) {
	encode, frames := encoderFor[T](), make([][]byte, len(values))
	for i := range values {
		if frames[i], err = encode(&values[i]); err != nil {
			return err
		}
	}
	return s.SendEncoded(frames)
}

// IsSocket reports whether a request asks for a WebSocket.
func IsSocket(r *http.Request) bool { return socket.Requested(r) }

// DecodeFrame reads one of a client's frames into v, or fails with [Invalid].
func DecodeFrame(frame []byte, v any) error {
	if err := socket.Decode(frame, v); err != nil {
		return Invalid.Errorf("%v", err)
	}
	return nil
}
