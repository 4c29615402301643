package kit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"go.opentelemetry.io/otel/propagation"

	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit/text"
)

// A gateway responds within ten seconds, so one that takes longer is stuck.
var calls = &http.Client{Transport: direct.Client.Transport, Timeout: 12 * time.Second}

// Account returns the user id under which this service acts: its name after a tilde, such as "~polls".
// No person can sign up or sign in with such an id.
func (e *Env) Account() string { return text.ServiceID(e.Name) }

// A Request is a call of the public API that a service makes as itself.
type Request struct {
	Method string
	Path   string // from /api/ on, with the query if there is one
	Body   any    // sent as JSON, unless it is nil

	// IdempotencyKey makes a write safe to repeat, and every write needs one. In a reactor, derive it
	// from the event.
	IdempotencyKey string

	// Header has any further headers, such as Friend-Token.
	Header http.Header
}

// Call sends a request through a gateway, and decodes the response into result unless that is nil. It
// fails with a [*CallError] if the request is refused or no gateway responds.
//
// The request is signed in as [Env.Account]. So it may do what any user may do with their own account,
// under the same rate limit, and nothing else. Its token is good for that method and path alone, for a
// minute. To get a profile that people can follow, post {userId, name} to /api/users once.
//
// Call it from a reactor or a task. A route that waits for another service fails when that one does.
func (e *Env) Call(ctx context.Context, request Request, result any) error {
	request.Method = strings.ToUpper(request.Method)
	switch {
	case !strings.HasPrefix(request.Path, "/api/"):
		return fmt.Errorf("a call's path starts with /api/, unlike %.80q", request.Path)
	case request.Method != http.MethodGet && request.IdempotencyKey == "":
		return fmt.Errorf("%s %s needs an IdempotencyKey, so that a retry takes effect only once", request.Method, request.Path)
	}
	unanswered := errors.New("the service knows of no gateway")
	for _, gateway := range e.Gateways {
		req, err := e.newRequest(ctx, gateway, request)
		if err != nil {
			return err
		}
		res, err := calls.Do(req)
		if err == nil {
			return readResult(res, request, result)
		}
		if unanswered = err; ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return &CallError{request.Method, request.Path, http.StatusServiceUnavailable, problem.Unavailable, unanswered.Error()}
}

func (e *Env) newRequest(ctx context.Context, gateway string, request Request) (req *http.Request, err error) {
	var body []byte
	if request.Body != nil {
		if body, err = json.Marshal(request.Body); err != nil {
			return nil, err
		}
	}
	if req, err = http.NewRequestWithContext(ctx, request.Method, gateway+request.Path, bytes.NewReader(body)); err != nil {
		return nil, err
	}
	if request.Header != nil {
		req.Header = request.Header.Clone()
	}
	if request.IdempotencyKey != "" {
		req.Header.Set(KeyHeader, request.IdempotencyKey)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+e.Keys.Call(e.Account(), req, Now()))
	propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(req.Header))
	return req, nil
}

func readResult(res *http.Response, request Request, result any) error {
	defer res.Body.Close()
	if res.StatusCode >= http.StatusMultipleChoices {
		refusal := problem.Read(res)
		return &CallError{request.Method, request.Path, res.StatusCode, refusal.Code, refusal.Detail}
	}
	if result == nil || res.StatusCode == http.StatusNoContent {
		return nil
	}
	return json.NewDecoder(res.Body).Decode(result)
}

// A CallError is the problem that [Env.Call] got in response. [Problem.Is] tests its code.
type CallError struct {
	Method, Path string
	Status       int
	Code, Detail string
}

func (e *CallError) Error() string { return fmt.Sprintf("%s %s: %s", e.Method, e.Path, e.Detail) }

// Temporary reports whether the same request may succeed later.
func (e *CallError) Temporary() bool {
	return e.Status == http.StatusServiceUnavailable || e.Status == http.StatusTooManyRequests
}
