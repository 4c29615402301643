// Package clients are the users and the outside consumers of a chaos run. They know the system only
// by its public API, and record every request and response.
package clients

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
)

// tryTimeout is longer than a gateway takes to give up.
const tryTimeout = 15 * time.Second

// An API is an HTTP client for a system's gateways.
type API struct {
	gateways []string
	began    time.Time
	client   *http.Client
	pool     *http.Transport
}

// NewAPI returns a client with connections of its own. Its clock counts from began.
func NewAPI(gateways []string, began time.Time) *API {
	pool := &http.Transport{MaxIdleConnsPerHost: 32}
	return &API{gateways: gateways, began: began, client: &http.Client{Transport: machine.Transport{Real: pool}}, pool: pool}
}

// Now returns the time of the run.
func (a *API) Now() time.Duration { return time.Since(a.began) }

// Close closes the idle connections.
func (a *API) Close() { a.pool.CloseIdleConnections() }

// A Request can be sent any number of times.
type Request struct {
	Method, Path, Token string
	Header              map[string]string
	Body                any           // is sent as JSON, unless it is a []byte
	Gateway             int           // counts from 1; zero is any
	Timeout             time.Duration // of one try; zero is longestTry
}

type response struct {
	history.Try
	header http.Header
	body   []byte
}

// try sends a request to one gateway, and works out its outcome.
func (a *API) try(ctx context.Context, r Request) response {
	if r.Timeout == 0 {
		r.Timeout = tryTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	// The transport sends a request again by itself if a kept-alive connection breaks, so one try may arrive twice.
	var connections atomic.Int32
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connections.Add(1) }})

	res := response{Try: history.Try{Start: a.Now(), Gateway: cmp.Or(r.Gateway, 1+rand.IntN(len(a.gateways)))}}
	err := a.send(ctx, a.gateways[res.Gateway-1], r, &res)
	res.End = a.Now()

	var p problem.Error
	switch {
	case err != nil:
		res.Status, res.Error = 0, err.Error()
	case res.Status >= http.StatusBadRequest:
		_ = json.Unmarshal(res.body, &p)
		res.Error = p.Code + ": " + p.Detail
	case res.header.Get("Chirper-Session") == "not-ended":
		res.Status, res.Error = 0, "the gateway could not end the session"
	}
	res.Outcome = outcome(res.Status, p.Code, int(connections.Load()))
	return res
}

func outcome(status int, code string, connections int) history.Outcome {
	switch {
	case status/100 == 2:
		return history.Done
	case status == http.StatusNotFound, status == http.StatusConflict:
		return history.Rejected
	case status == http.StatusGone:
		return history.Unknown
	case connections == 0:
		return history.Refused
	case connections == 1 && (status/100 == 4 || code == problem.Unavailable || code == problem.Overloaded):
		return history.Refused
	default:
		return history.Unknown
	}
}

func (a *API) send(ctx context.Context, gateway string, r Request, into *response) (err error) {
	body, raw := r.Body.([]byte)
	if r.Body != nil && !raw {
		if body, err = json.Marshal(r.Body); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.Method, gateway+r.Path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if r.Token != "" {
		req.Header.Set("Authorization", "Bearer "+r.Token)
	}
	for name, value := range r.Header {
		req.Header.Set(name, value)
	}
	res, err := a.client.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	into.Status, into.header = res.StatusCode, res.Header
	into.Offset, into.Trace = res.Header.Get("Chirper-Offset"), res.Header.Get("Chirper-Trace")
	into.body, err = io.ReadAll(io.LimitReader(res.Body, 16<<20))
	return err
}

// Call sends a request once, without recording it, and decodes the response unless into is nil.
func (a *API) Call(ctx context.Context, r Request, into any) error {
	return a.try(ctx, r).decode(r, into)
}

// Retry repeats Call through outages and stale responses, until ctx ends. It returns the response's header.
func (a *API) Retry(ctx context.Context, r Request, into any) (http.Header, error) {
	for {
		res := a.try(ctx, r)
		if res.header.Get("Chirper-Stale") != "" {
			res.Status, res.Outcome, res.Error = 0, history.Refused, "the response is stale"
		}
		if !isTransient(res.Status) || !retry.Pause(ctx, 200*time.Millisecond) {
			return res.header, res.decode(r, into)
		}
	}
}

// isTransient reports whether a status, or the lack of one, is worth another try.
func isTransient(status int) bool {
	return status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

func (res response) decode(r Request, into any) error {
	if res.Outcome != history.Done {
		return fmt.Errorf("%s %s: %s", r.Method, r.Path, res.Error)
	}
	if into == nil {
		return nil
	}
	return json.Unmarshal(res.body, into)
}
