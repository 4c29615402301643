package kit

import (
	"net/http"

	"github.com/chirper/chirper/internal/forwarded"
)

// ClientAddress returns the IP address of a request's client, as the gateway found it behind any trusted
// proxies. For IPv6 it is the /64 network. Use it as the key of a [Limiter] where nobody is signed in.
func ClientAddress(r *http.Request) string { return forwarded.Client(r) }
