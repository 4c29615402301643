// Package apitest is a client of the public API for tests. It shares no types with the services, so
// that a change to the contract breaks a test.
package apitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/testenv"
)

var transport = &http.Client{Timeout: testenv.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 512}}

// A Client sends requests with a fixed set of headers. Like the page, it sends back the offsets of
// its writes, so that it reads them.
type Client struct {
	URL     string
	header  http.Header
	written *sync.Map // "log:partition" to the latest Chirper-Offset
}

// New returns a client that is not signed in.
func New(url string) Client { return Client{URL: url, header: http.Header{}, written: new(sync.Map)} }

// With returns a client that also sends this header.
func (c Client) With(name, value string) Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

// Bearer returns a client that sends this token.
func (c Client) Bearer(token string) Client { return c.With("Authorization", "Bearer "+token) }

// A Response is a response that has been read. Status is 0 if there was none.
type Response struct {
	Status  int
	Header  http.Header
	Body    []byte
	request string
}

// Do sends one request. A string body is sent as it is, and any other as JSON.
func (c Client) Do(method, path string, body any) Response {
	a := Response{request: method + " " + path}
	var content []byte
	if raw, isRaw := body.(string); isRaw {
		content = []byte(raw)
	} else if body != nil {
		content, _ = json.Marshal(body)
	}
	req, err := http.NewRequest(method, c.URL+path, bytes.NewReader(content)) //nolint:noctx // The client has a timeout.
	if err != nil {
		return a.failed(err)
	}
	req.Header.Set("Content-Type", "application/json")
	if after := c.after(); after != "" && method == http.MethodGet {
		req.Header.Set("Chirper-After", after)
	}
	maps.Copy(req.Header, c.header)
	res, err := transport.Do(req)
	if err != nil {
		return a.failed(err)
	}
	defer res.Body.Close()
	if a.Body, err = io.ReadAll(res.Body); err != nil {
		return a.failed(err)
	}
	if offset := res.Header.Get("Chirper-Offset"); offset != "" {
		c.written.Store(offset[:strings.LastIndex(offset, ":")], offset)
	}
	a.Status, a.Header = res.StatusCode, res.Header
	return a
}

func (c Client) after() string {
	var offsets []string
	for _, offset := range c.written.Range {
		offsets = append(offsets, offset.(string))
	}
	return strings.Join(offsets, ",")
}

// Retry is Do as a careful client does it: it sends the request again, with the same
// Idempotency-Key, for as long as there is no response, a 503 or a stale read.
func (c Client) Retry(t testing.TB, method, path string, body any) (a Response) {
	t.Helper()
	if c.header.Get("Idempotency-Key") == "" {
		c = c.With("Idempotency-Key", uuid.NewString())
	}
	defer func() {
		if !a.settled() {
			t.Logf("the last response: %s", a)
		}
	}()
	testenv.Eventually(t, "a response to "+method+" "+path, func() bool {
		a = c.Do(method, path, body)
		return a.settled()
	})
	return a
}

func (a Response) settled() bool {
	return a.Status != 0 && a.Status != http.StatusServiceUnavailable && a.Header.Get("Chirper-Stale") == ""
}

func (a Response) failed(err error) Response {
	a.Body = []byte(err.Error())
	return a
}

func (a Response) String() string { return fmt.Sprintf("%s: %d %.400s", a.request, a.Status, a.Body) }

// Code returns the code of a problem.
func (a Response) Code() string {
	var problem struct{ Code string }
	_ = json.Unmarshal(a.Body, &problem)
	return problem.Code
}

// Next returns the path of the next page, or "".
func (a Response) Next() string {
	return strings.TrimSuffix(strings.TrimPrefix(a.Header.Get("Link"), "<"), `>; rel="next"`)
}

// Want fails the test unless the response has this status.
func (a Response) Want(t testing.TB, status int) Response {
	t.Helper()
	if a.Status != status {
		t.Fatalf("%s; want status %d", a, status)
	}
	return a
}

// WantProblem fails the test unless the response is a problem with this status and code.
func (a Response) WantProblem(t testing.TB, status int, code string) Response {
	t.Helper()
	if a.Status != status || a.Code() != code || a.Header.Get("Content-Type") != "application/problem+json" {
		t.Fatalf("%s; want the problem %d %s", a, status, code)
	}
	return a
}

// As decodes a response.
func As[T any](t testing.TB, a Response) (value T) {
	t.Helper()
	if err := json.Unmarshal(a.Body, &value); err != nil {
		t.Fatalf("%s: %v", a, err)
	}
	return value
}

// Get reads something that must be there.
func Get[T any](t testing.TB, c Client, path string) T {
	t.Helper()
	return As[T](t, c.Retry(t, http.MethodGet, path, nil).Want(t, http.StatusOK))
}

// All reads every page of a list.
func All[T any](t testing.TB, c Client, path string) (all []T) {
	t.Helper()
	for path != "" {
		page := c.Retry(t, http.MethodGet, path, nil).Want(t, http.StatusOK)
		all, path = append(all, As[[]T](t, page)...), page.Next()
	}
	return all
}
