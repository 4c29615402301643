// Package direct has the HTTP clients for requests that carry one of the system's own tokens.
//
// Go's default client obeys HTTP_PROXY, which Docker may set in every container. That proxy can't reach
// the other processes, and would read the token.
package direct

import (
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/machine"
)

// Client is for one process's requests to another. It never uses a proxy.
var Client = &http.Client{Transport: transport}

// The default of two idle connections would cost a busy caller a new one for most requests.
var transport = machine.Transport{Real: &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: time.Minute}}

// UnlessTLS is for a command or a stream's reader, which may be outside the system's network. It leaves
// an https URL to Go's default transport, and so to HTTPS_PROXY, which sees nothing but the host.
var UnlessTLS = &http.Client{Transport: byScheme{}}

type byScheme struct{}

func (byScheme) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme == "https" {
		return http.DefaultTransport.RoundTrip(r)
	}
	return transport.RoundTrip(r)
}
