package forwarded

import (
	"net/http"
	"slices"
	"strings"
)

// Public restores what a proxy may have lost of the URL that a browser used. Origins are those of the
// site's own pages, as browsers send them. Put it after [Edge].
func Public(next http.Handler, origins []string) http.Handler {
	anyTLS := slices.ContainsFunc(origins, func(origin string) bool { return strings.HasPrefix(origin, "https:") })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		secure := anyTLS
		if origin := strings.ToLower(r.Header.Get("Origin")); slices.Contains(origins, origin) {
			scheme, host, _ := strings.Cut(origin, "://")
			r.Host, secure = host, scheme == "https" // Each later check compares the origin with Host.
		}
		if secure {
			r.Header.Set(protoHeader, "https")
		}
		next.ServeHTTP(w, r)
	})
}
