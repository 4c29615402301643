// Package forwarded tells who sent a request that has come through proxies, and whether over TLS.
//
// Any client can write X-Forwarded-For and X-Forwarded-Proto. So the gateway replaces them, in [Edge],
// before anything reads them. From there on, in the gateway and in the services behind it, they are facts.
package forwarded

import (
	"net/http"
	"net/netip"
	"strings"
)

const (
	forHeader   = "X-Forwarded-For"
	protoHeader = "X-Forwarded-Proto"
)

// Client returns the address of a request's client. For IPv6 that is its /64 network, because one
// subscriber may use any address in it.
func Client(r *http.Request) string {
	addr := parse(r.Header.Get(forHeader))
	if !addr.IsValid() {
		addr = parse(r.RemoteAddr)
	}
	if addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().String()
	}
	return addr.String()
}

// Secure reports whether the client used TLS.
func Secure(r *http.Request) bool { return r.Header.Get(protoHeader) == "https" }

// Pass tells the next hop what [Edge] has found.
func Pass(in, out *http.Request) {
	out.Header.Set(forHeader, in.Header.Get(forHeader))
	out.Header.Set(protoHeader, in.Header.Get(protoHeader))
	out.Header.Set("X-Forwarded-Host", in.Host)
}

// parse takes an address with or without a port. For other text it returns the zero address.
func parse(text string) netip.Addr {
	text = strings.TrimSpace(text)
	addr, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}
