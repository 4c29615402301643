package kit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
)

// A Problem is one way to refuse a request: a code that programs can rely on, which has an HTTP status.
// The client gets both as application/problem+json, with a detail that is written for people.
type Problem string

// The problems that any service may have. [NewProblem] adds one of its own.
const (
	Invalid      Problem = problem.Invalid      // 400
	Unauthorized Problem = problem.Unauthorized // 401
	Forbidden    Problem = problem.Forbidden    // 403
	NotFound     Problem = problem.NotFound     // 404
	TooLarge     Problem = problem.TooLarge     // 413
	RateLimited  Problem = problem.RateLimited  // 429
	Unavailable  Problem = problem.Unavailable  // 503
	Overloaded   Problem = problem.Overloaded   // 503
)

// Erased is what a repeat of a write gets once an [eventstore.Erasure] has redacted it.
var Erased = NewProblem("erased", http.StatusGone)

// NewProblem declares a code, such as "poll_closed", with its status. Call it for a package variable.
// It panics if the code is not lower-case letters, digits and underscores, if the status is not from
// 400 to 599, or if the code already has another status.
func NewProblem(code string, status int) Problem {
	if err := problem.Declare(code, status); err != nil {
		panic(fmt.Sprint("kit.NewProblem: ", err))
	}
	return Problem(code)
}

// Errorf returns the problem as an error. The client sees the text, so keep secrets out of it.
func (p Problem) Errorf(format string, args ...any) error {
	return problem.New(string(p), format, args...)
}

// Reject is Errorf for a decision. A rejection is stored like any other outcome, so a repeat of the
// command is refused in the same way.
func (p Problem) Reject(format string, args ...any) error {
	return eventstore.Reject(string(p), format, args...)
}

// Is reports whether err is this problem, from Errorf, Reject or [Env.Call].
func (p Problem) Is(err error) bool {
	if rejection, ok := errors.AsType[*eventstore.Rejection](err); ok {
		return rejection.Code == string(p)
	}
	if failed, ok := errors.AsType[*CallError](err); ok {
		return failed.Code == string(p)
	}
	return problem.Is(err, string(p))
}

// asProblem is the one place where the event store's errors get their HTTP meaning.
func asProblem(err error) error {
	if rejection, ok := errors.AsType[*eventstore.Rejection](err); ok {
		p := problem.New(rejection.Code, "%s", rejection.Detail)
		p.DefaultStatus = http.StatusConflict // The command is at odds with the entity's state.
		return p
	}
	if failed, ok := errors.AsType[*CallError](err); ok && failed.Temporary() {
		return Unavailable.Errorf("%v", failed)
	}
	switch {
	case errors.Is(err, eventstore.ErrIDReused):
		return problem.New(problem.KeyReused, "this Idempotency-Key was used for a different request")
	case errors.Is(err, eventstore.ErrTooLarge):
		return TooLarge.Errorf("this write is too large to store")
	case errors.Is(err, eventstore.ErrUnwritable):
		return Unavailable.Errorf("the service's database can't take writes just now")
	case errors.Is(err, eventstore.ErrBusy):
		return Overloaded.Errorf("too many writes are waiting")
	case errors.Is(err, eventstore.ErrOutcomeUnknown):
		return problem.UnknownOutcome()
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return problem.OutOfTime()
	case errors.Is(err, eventstore.ErrUnavailable):
		slog.Debug("a request failed", "error", err)
		return Unavailable.Errorf("the service's database is unavailable")
	}
	return err
}
