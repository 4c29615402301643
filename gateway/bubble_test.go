package gateway

import (
	"context"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/kit"
)

// A bubble is a gateway and the instances of one service inside [testing/synctest]. Its connections are in
// memory, so time passes only while everything waits, and no timeout can race a slow machine.
type bubble struct {
	t      *testing.T
	client *http.Client
}

func newBubble(t *testing.T, instances ...http.HandlerFunc) bubble {
	listeners := map[string]pipeListener{}
	serve := func(host string, handler http.Handler) string {
		l := pipeListener{make(chan net.Conn), t.Context()}
		listeners[host+":80"] = l
		t.Cleanup(server.NewBudget(1<<16, 1).Start(l, handler).Drain)
		return "http://" + host
	}
	dial := func(_ context.Context, _, addr string) (net.Conn, error) {
		near, far := net.Pipe()
		listeners[addr].conns <- far
		return near, nil
	}

	g := newGateway(Config{Keys: kit.NewKeys(nil), Web: fstest.MapFS{"index.html": {}}})
	g.upstream = downloading{&http.Transport{DialContext: dial}}
	var registered []locator.Registration
	for i, handler := range instances {
		id := "echo" + strconv.Itoa(i)
		registered = append(registered, locator.Registration{
			Instance: locator.Instance{ID: id, Service: "echo", URL: serve(id, handler), Ready: true},
			Routes:   []string{"GET /api/echo", "POST /api/echo", "GET /api/archive/echo/{id}"},
		})
	}
	g.routing.Update(map[string]locator.Registration{"echo": registered[0]}, registered)
	serve("gateway", g.handler())
	<-g.registry.Complete()
	return bubble{t, &http.Client{Transport: &http.Transport{DialContext: dial}}}
}

// open sends a request. Header has names and values in turn.
func (b bubble) open(method, path, body string, header ...string) (*http.Response, error) {
	req, _ := http.NewRequestWithContext(b.t.Context(), method, "http://gateway"+path, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	return b.client.Do(req)
}

func (b bubble) do(method, path, body string, header ...string) apitest.Response {
	res, err := b.open(method, path, body, header...)
	if err != nil {
		return apitest.Response{Body: []byte(err.Error())}
	}
	defer res.Body.Close()
	content, _ := io.ReadAll(res.Body)
	return apitest.Response{Status: res.StatusCode, Header: res.Header, Body: content}
}

// A pipeListener accepts until the test ends.
type pipeListener struct {
	conns chan net.Conn
	test  context.Context
}

func (l pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.test.Done():
		return nil, net.ErrClosed
	}
}

func (pipeListener) Close() error   { return nil }
func (pipeListener) Addr() net.Addr { return &net.TCPAddr{} }
