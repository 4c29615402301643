package server

import (
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/kit"
)

var securityHeaders = http.Header{
	"Content-Security-Policy": {"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; " +
		"connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"},
	"Cross-Origin-Opener-Policy":   {"same-origin"},
	"Cross-Origin-Resource-Policy": {"same-origin"},
	"Referrer-Policy":              {"same-origin"},
	"X-Content-Type-Options":       {"nosniff"},
	"Cache-Control":                {"no-store"},
	"X-Frame-Options":              {"DENY"},
}

// Guard keeps other sites from using a visitor's cookie, or a visitor's place on this machine. With
// loopbackOnly, it also refuses requests for any host name but this machine's own.
func Guard(next http.Handler, loopbackOnly bool) http.Handler {
	writes := http.NewCrossOriginProtection()
	return kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		maps.Copy(w.Header(), securityHeaders)
		if writes.Check(r) != nil || socket.Requested(r) && !sameOrigin(r) {
			return problem.New(problem.CrossOrigin, "pages of other sites may not write or open sockets here, and the origin %.100q met the host %.100q: "+
				"if a proxy has changed the host, give the gateway the site's URL in --public-url", r.Header.Get("Origin"), r.Host)
		}
		// A site can point its own name at 127.0.0.1, and is then the same origin.
		if loopbackOnly && !isLoopback(r.Host) {
			return problem.New(problem.CrossOrigin, "here the host must be localhost or a loopback address")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// sameOrigin also passes programs, which send no origin.
func sameOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	origin, err := url.Parse(header)
	return header == "" || err == nil && strings.EqualFold(origin.Host, r.Host)
}

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
