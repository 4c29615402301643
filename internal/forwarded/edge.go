package forwarded

import (
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
)

// Edge is the gateway's first middleware. It leaves one address in X-Forwarded-For, and "http" or "https"
// in X-Forwarded-Proto. It believes what those headers say only if they come from a trusted proxy.
func Edge(next http.Handler, trusted Proxies) http.Handler {
	var advise sync.Once
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer := parse(r.RemoteAddr)
		if r.Header.Get(forHeader) != "" && !trusted.contain(peer) {
			advise.Do(func() {
				slog.Warn("ignoring X-Forwarded-For, so all clients behind this peer share one address and its limits: "+
					"if it is your proxy, name it in --trusted-proxy", "peer", peer)
			})
		}
		r.Header.Set(forHeader, trusted.client(peer, r).String())
		r.Header.Set(protoHeader, trusted.scheme(peer, r))
		next.ServeHTTP(w, r)
	})
}

// Proxies are the networks of the proxies in front of a gateway.
type Proxies []netip.Prefix

func (p Proxies) contain(addr netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(addr) })
}

// client reads the list from its end, where each proxy adds its own peer. The first address that is not a
// proxy's is the client's, and what stands before it is the client's own claim.
func (p Proxies) client(peer netip.Addr, r *http.Request) netip.Addr {
	for _, entry := range slices.Backward(strings.Split(strings.Join(r.Header.Values(forHeader), ","), ",")) {
		earlier := parse(entry)
		if !p.contain(peer) || !earlier.IsValid() {
			break
		}
		peer = earlier
	}
	return peer
}

// scheme believes any peer while no proxy is named, so that the cookie is Secure behind TLS with no flag
// at all. A client that lies about it only makes its own cookie stricter.
func (p Proxies) scheme(peer netip.Addr, r *http.Request) string {
	first, _, _ := strings.Cut(r.Header.Get(protoHeader), ",") // the hop that the client made
	if (len(p) == 0 || p.contain(peer)) && strings.EqualFold(strings.TrimSpace(first), "https") {
		return "https"
	}
	return "http"
}
