package eventstore

import (
	"context"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/socket"
)

const heartbeatInterval = time.Second

// ServeHTTP streams the log over a WebSocket, from the place that the query's after, last, partitions and
// epoch name. It checks no credentials: put it behind a handler that does.
func (l *Log) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if r, err := l.readerFor(req.Context(), req.URL.Query()); err != nil {
		refuse(w, l.Name(), err)
	} else {
		socket.Serve(w, req, r.stream)
	}
}

// stream reads one page ahead of what the peer has taken, and no more.
func (r *reader) stream(ctx context.Context, conn *socket.Conn) error {
	l := r.log
	heads := func() []int64 { return l.known().Offsets.list(l.Partitions()) }
	send := func(events []Event) error { return r.send(conn, events) }
	heartbeat := time.NewTicker(heartbeatInterval)
	defer heartbeat.Stop()

	if err := conn.Send(l.hello()); err != nil {
		return err
	}
	replaying := true
	return r.follow(ctx, send, heartbeat.C, func() error {
		if replaying {
			replaying = false
			return conn.Send(frame{Kind: "caught-up"})
		}
		return conn.Send(frame{Kind: "heartbeat", Heads: heads()})
	})
}

func (l *Log) hello() frame {
	heads := l.known()
	hello := frame{Kind: "hello", Log: l.Name(), Epoch: l.epoch, Heads: heads.Offsets.list(l.Partitions())}
	for partition := range l.partitions {
		hello.Last = append(hello.Last, heads.Last[partition])
	}
	return hello
}
