// Package problem is the one kind of error that the API shows to clients, and its form on the wire
// (application/problem+json, RFC 9457).
package problem

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"time"
)

// An Error has a stable code for programs and a detail that is safe to show to people.
type Error struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`

	// RetryAfter is how long a client should wait after a 429 or a 503. Zero means a second.
	RetryAfter time.Duration `json:"-"`
}

// New returns an error with one of the codes of this package.
func New(code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Detail }

// Is reports whether err is a problem with this code.
func Is(err error, code string) bool {
	p, ok := errors.AsType[*Error](err)
	return ok && p.Code == code
}

// Write answers a request with err. An error of any other type is logged and not shown.
func Write(w http.ResponseWriter, err error) {
	p, ok := errors.AsType[*Error](err)
	if !ok || statuses[p.Code] == 0 {
		slog.Error("a request failed", "error", err)
		p = New(Internal, "the request failed; the server's log has the cause")
	}
	status := statuses[p.Code]
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(p.RetryAfter.Seconds())))))
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(struct {
		Title  string `json:"title"`
		Status int    `json:"status"`
		*Error
	}{http.StatusText(status), status, p})
}

// Read returns the error that a failed answer carries.
func Read(res *http.Response) *Error {
	var p Error
	if err := json.NewDecoder(io.LimitReader(res.Body, 64<<10)).Decode(&p); err != nil || p.Code == "" {
		return New(Internal, "the server answered %s", res.Status)
	}
	return &p
}
