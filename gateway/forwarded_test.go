package gateway_test

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/kit"
)

func TestAServiceLearnsTheClientsAddressFromTrustedProxiesOnly(t *testing.T) {
	elsewhere := netip.MustParsePrefix("10.0.0.0/8")
	trusting, _ := startGateway(t, gateway.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), elsewhere}})
	wary, _ := startGateway(t, gateway.Config{TrustedProxies: []netip.Prefix{elsewhere}})
	join(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, kit.ClientAddress(r)) }, trusting.URL, wary.URL)
	awaitInstances(t, trusting, 1)
	awaitInstances(t, wary, 1)

	for header, want := range map[string]string{
		"":                         "127.0.0.1",
		"192.0.2.1":                "192.0.2.1",
		"192.0.2.1:4711":           "192.0.2.1",
		"::ffff:192.0.2.1":         "192.0.2.1",
		"198.51.100.9, 192.0.2.1":  "192.0.2.1", // The client wrote the first one itself.
		"10.9.9.9, 192.0.2.1":      "192.0.2.1",
		"192.0.2.1,10.0.0.7":       "192.0.2.1", // through two proxies
		"192.0.2.1, unknown":       "127.0.0.1",
		"[2001:db8:0:1::abc]:4711": "2001:db8:0:1::/64",
	} {
		if got := string(trusting.With("X-Forwarded-For", header).Do("GET", "/api/echo", nil).Body); got != want {
			t.Errorf("%q from a trusted proxy gives %s, want %s", header, got, want)
		}
		if got := string(wary.With("X-Forwarded-For", header).Do("GET", "/api/echo", nil).Body); got != "127.0.0.1" {
			t.Errorf("%q from another peer gives %s", header, got)
		}
	}
}

func TestAPublicOriginIsAllowedWhateverTheHostIs(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{PublicOrigins: []string{"https://chirper.example:8443"}})
	join(t, func(w http.ResponseWriter, r *http.Request) {
		if socket.Requested(r) {
			socket.Serve(w, r, func(context.Context, *socket.Conn) error { return nil })
		}
	}, c.URL)
	awaitInstances(t, c, 1)

	for _, origin := range []string{"https://chirper.example:8443", c.URL} {
		c.With("Origin", origin).Do("POST", "/api/echo", nil).Want(t, 200)
		c.With("Origin", origin).Dial(t, "/api/echo", nil)
	}
	for _, origin := range []string{"https://chirper.example", "http://chirper.example:8443", "null"} {
		c.With("Origin", origin).Do("POST", "/api/echo", nil).WantProblem(t, 403, problem.CrossOrigin)
		_, refusal := c.With("Origin", origin).TryDial(t, "/api/echo")
		for _, want := range []string{origin, strings.TrimPrefix(c.URL, "http://"), "--public-url"} {
			if !strings.Contains(string(refusal.Body), want) {
				t.Errorf("%s doesn't name %s", refusal, want)
			}
		}
	}
}

func TestTheCookieIsSecureBehindTLS(t *testing.T) {
	plain, _ := startGateway(t, gateway.Config{})
	trusting, _ := startGateway(t, gateway.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}})
	wary, _ := startGateway(t, gateway.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}})
	public, _ := startGateway(t, gateway.Config{PublicOrigins: []string{"http://intranet.example", "https://chirper.example"}})
	const proto = "X-Forwarded-Proto"

	for name, test := range map[string]struct {
		client apitest.Client
		secure bool
	}{
		"no proxy":               {plain, false},
		"no proxy is named":      {plain.With(proto, "https"), true},
		"capitals":               {trusting.With(proto, "HTTPS"), true},
		"two proxies":            {trusting.With(proto, "https, http"), true},
		"a proxy without TLS":    {trusting.With(proto, "http"), false},
		"a peer that's no proxy": {wary.With(proto, "https"), false},
		"a public https URL":     {public, true},
		"its page":               {public.With("Origin", "https://chirper.example"), true},
		"a public http page":     {public.With("Origin", "http://intranet.example"), false},
	} {
		cookie := test.client.Do("POST", "/api/logout", nil).Want(t, 204).Header.Get("Set-Cookie")
		if strings.Contains(cookie, "; Secure") != test.secure {
			t.Errorf("%s: the cookie is %s", name, cookie)
		}
	}
}
