package server

import (
	"net/http"
	"strconv"
	"time"
)

// PassTimeLeft tells the next hop how much of an outgoing request's time is left. It keeps back a [hop],
// but of a short time only a tenth.
func PassTimeLeft(out *http.Request) {
	if deadline, bounded := out.Context().Deadline(); bounded {
		left := time.Until(deadline)
		out.Header.Set(timeoutHeader, strconv.FormatInt((left-min(hop, left/10)).Milliseconds(), 10))
	}
}

// OutOfOwnTime reports whether a request has used up a time that its client chose. That says nothing
// about the service.
func OutOfOwnTime(r *http.Request) bool {
	return r.Context().Err() != nil && timeout(r) < longest(r)
}
