package kit_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/chirper/chirper/kit"
)

// Go reads HTTP_PROXY once, and ignores it for loopback. So this sets the proxy where Go would.
func TestACallNeverGoesThroughAProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the proxy got the token") }))
	defer proxy.Close()
	usual := http.DefaultTransport.(*http.Transport)
	defer func(was func(*http.Request) (*url.URL, error)) { usual.Proxy = was }(usual.Proxy)
	usual.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }

	gateway := serving(t, "/api/any", func(w http.ResponseWriter, _ *http.Request) error { return kit.NoContent(w) })
	env := &kit.Env{Name: "quiz", Keys: gateway.Env.Keys, Gateways: []string{gateway.URL}}
	if err := env.Call(t.Context(), kit.Request{Method: "GET", Path: "/api/any"}, nil); err != nil {
		t.Error(err)
	}
}
