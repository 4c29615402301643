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

	// Reason says why a session has ended, in a 401.
	Reason string `json:"reason,omitempty"`

	// RetryAfter is how long a client should wait after a 429 or a 503. Zero means a second.
	RetryAfter time.Duration `json:"-"`

	// DefaultStatus is sent if the code was never declared. Zero makes such an error a 500.
	DefaultStatus int `json:"-"`
}

// New returns an error with a code of this package, or one from [Declare].
func New(code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Detail }

// Invalid reports whether the same request would be refused again. A socket closes with 1008 for such an error.
func (e *Error) Invalid() bool {
	return e.status()/100 == 4 && e.status() != http.StatusTooManyRequests
}

// UnknownOutcome is the response to a write that may have happened.
func UnknownOutcome() *Error {
	return New(OutcomeUnknown, "the write may or may not have happened: send it again with the same Idempotency-Key")
}

// OutOfTime is the problem of a request whose deadline has passed.
func OutOfTime() *Error {
	return New(Unavailable, "the request ran out of time: it has 10 seconds, or its Chirper-Timeout, which is in milliseconds")
}

// Is reports whether err is a problem with this code.
func Is(err error, code string) bool {
	p, ok := errors.AsType[*Error](err)
	return ok && p.Code == code
}

// Write answers a request with err. An error of any other type is logged and not shown.
func Write(w http.ResponseWriter, err error) {
	p, ok := errors.AsType[*Error](err)
	if !ok || p.status() == 0 {
		slog.Error("a request failed", "error", err)
		p = New(Internal, "the request failed; the server's log has the cause")
	}
	status := p.status()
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

// Read returns the error that a failed response carries.
func Read(res *http.Response) *Error {
	var p Error
	if err := json.NewDecoder(io.LimitReader(res.Body, 64<<10)).Decode(&p); err != nil || p.Code == "" {
		return New(Internal, "the server answered %s", res.Status)
	}
	return &p
}
