package browser

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
)

// A line stands between one browser and the gateway, where a test can make it fail.
type line struct {
	URL string

	mu        sync.Mutex
	up        context.Context // ends when the line is cut
	cut       context.CancelFunc
	intercept interceptor
}

// An interceptor handles a request in place of the gateway, to which it may pass it on.
type interceptor func(w http.ResponseWriter, r *http.Request, gateway http.Handler)

func newLine(t *testing.T) *line {
	t.Helper()
	target, err := url.Parse(system.URL)
	if err != nil {
		t.Fatal(err)
	}
	gateway := httputil.NewSingleHostReverseProxy(target)
	gateway.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }

	l := &line{}
	l.restore()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		up, intercept := l.up, l.intercept
		l.mu.Unlock()
		if up.Err() != nil {
			panic(http.ErrAbortHandler)
		}
		// The proxy closes a WebSocket when its request's context ends.
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(up, cancel)()
		if intercept == nil {
			gateway.ServeHTTP(w, r.WithContext(ctx))
		} else {
			intercept(w, r.WithContext(ctx), gateway)
		}
	}))
	t.Cleanup(func() {
		l.sever()
		server.Close()
	})
	l.URL = server.URL
	return l
}

// sever drops every connection, and all new ones until restore.
func (l *line) sever() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut()
}

func (l *line) restore() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.up, l.cut = context.WithCancel(context.Background())
}

// through sends all later requests through intercept, or straight on if it is nil.
func (l *line) through(intercept interceptor) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.intercept = intercept
}

// loseAnswers lets each write take effect, and then tells the page that the gateway failed.
func loseAnswers(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
	if r.Method == http.MethodGet {
		gateway.ServeHTTP(w, r)
		return
	}
	gateway.ServeHTTP(httptest.NewRecorder(), r)
	http.Error(w, "the answer was lost", http.StatusBadGateway)
}

// failWrites lets only reads through.
func failWrites(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
	if r.Method == http.MethodGet {
		gateway.ServeHTTP(w, r)
		return
	}
	http.Error(w, "the gateway is away", http.StatusBadGateway)
}
