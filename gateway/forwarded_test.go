package gateway_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"testing"

	"github.com/chirper/chirper/gateway"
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
