package eventstore_test

import (
	"bufio"
	"bytes"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
)

// A restorable is a served log of one partition that can be backed up and restored, at the same URL.
type restorable struct {
	process
	t      *testing.T
	config eventstore.LogConfig
	store  eventstore.Store
	remote *eventstore.Remote
	url    string

	mu      sync.Mutex
	serving *eventstore.Log
	streams context.Context
	hangUp  context.CancelFunc
}

func newRestorable(t *testing.T) *restorable {
	r := &restorable{t: t, config: newConfig(1), store: memory.New()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		log, streams := r.serving, r.streams
		r.mu.Unlock()
		if streams.Err() != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		log.ServeHTTP(hangingUp{w, streams}, req)
	}))
	t.Cleanup(server.Close)
	r.url, r.remote = server.URL, eventstore.Dial(server.URL, r.config.Name, "")
	r.process = start(t, r.store, r.config)
	r.serve()
	return r
}

func (r *restorable) serve() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.serving = r.Log
	r.streams, r.hangUp = context.WithCancel(r.t.Context())
}

func (r *restorable) backUp() []byte {
	var file bytes.Buffer
	check(r.t, eventstore.Export(r.t.Context(), &file, map[string]eventstore.Store{r.config.Name: r.store}, func(int64) {}))
	return file.Bytes()
}

// restore goes back to a backup, or to nothing, and lets the log grow before anyone can read it again.
func (r *restorable) restore(backup []byte, grow func()) {
	r.hangUp()
	r.Close()
	if r.store = memory.New(); backup != nil {
		check(r.t, eventstore.Import(r.t.Context(), bytes.NewReader(backup), map[string]eventstore.Store{r.config.Name: r.store}, func(int64) {}))
	}
	r.process = start(r.t, r.store, r.config)
	grow()
	r.serve()
}

func (r *restorable) add(key string, n int) func() {
	return func() { r.countMany(r.t, key, key, n) }
}

// hangingUp closes a socket when a context ends, as the end of its process would.
type hangingUp struct {
	http.ResponseWriter
	ctx context.Context
}

func (h hangingUp) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err == nil {
		context.AfterFunc(h.ctx, func() { _ = conn.Close() })
	}
	return conn, buffers, err
}
