// Package client calls the gateway's API for the tools that fill, probe and break a system.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
)

// ErrNoResponse is a request that got no whole response. If it was a write, it may have happened.
var ErrNoResponse = errors.New("no response")

// Fields is a request's body.
type Fields map[string]string

// A Client is a server's address and the headers to send it. Copy it to change one.
type Client struct {
	URL         string
	Token       string // the bearer token
	FriendToken string
	Key         string // the Idempotency-Key

	// MustRespond makes Retry give up on ErrNoResponse, for a caller that expects a healthy gateway.
	MustRespond bool
}

// Do sends one request, with body as JSON unless it is nil, and decodes the response unless that is nil.
// A refusal is a [*problem.Error]. Only ctx bounds the wait.
func (c Client) Do(ctx context.Context, method, path string, body, response any) error {
	var content []byte
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if c.FriendToken != "" {
		req.Header.Set("Friend-Token", c.FriendToken)
	}
	if c.Key != "" {
		req.Header.Set("Idempotency-Key", c.Key)
	}

	res, err := direct.UnlessTLS.Do(req)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoResponse, err)
	}
	defer res.Body.Close()
	if res.StatusCode >= http.StatusBadRequest {
		return problem.Read(res)
	}
	if content, err = io.ReadAll(res.Body); err != nil {
		return fmt.Errorf("%w: %w", ErrNoResponse, err)
	}
	if response == nil {
		return nil
	}
	return json.Unmarshal(content, response)
}

// Retry is Do with retries: while the failure is transient and ctx lasts, it sends
// the request again with the same Idempotency-Key. Its error names the request and its last failure.
func (c Client) Retry(ctx context.Context, method, path string, body, response any) error {
	c.Key = cmp.Or(c.Key, uuid.NewString())
	var last error
	err := retry.Forever(ctx, func(func()) error {
		err := c.Do(ctx, method, path, body, response)
		if !IsTransient(err) || (c.MustRespond && errors.Is(err, ErrNoResponse)) {
			return retry.Final(err)
		}
		if ctx.Err() == nil {
			last = err
		}
		return err
	})
	switch {
	case err == nil:
		return nil
	case last != nil && errors.Is(err, ctx.Err()):
		return fmt.Errorf("%s %s: %w, until %w", method, path, last, err)
	}
	return fmt.Errorf("%s %s: %w", method, path, err)
}

// IsTransient reports whether the same request may succeed later: it got no response, a 429 or a 503.
func IsTransient(err error) bool {
	return errors.Is(err, ErrNoResponse) || problem.Is(err, problem.RateLimited) ||
		problem.Is(err, problem.Unavailable) || problem.Is(err, problem.Overloaded) || problem.Is(err, problem.OutcomeUnknown)
}
