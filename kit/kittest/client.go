package kittest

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
)

var httpClient = &http.Client{Timeout: patience}

// A Client sends requests, and fails its test if one gets no response. It sends back the Chirper-Offset
// of each write, so a route that uses kit.After shows it what was written.
type Client struct {
	URL string

	t       testing.TB
	header  http.Header
	written *sync.Map // "log:partition" to the latest Chirper-Offset
}

// NewClient returns a client of any server, such as a gateway.
func NewClient(t testing.TB, url string) Client {
	return Client{URL: url, t: t, header: http.Header{}, written: new(sync.Map)}
}

// With returns a client that also sends this header. The two see each other's writes.
func (c Client) With(name, value string) Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

// Do sends one request. A string body is sent as it is, and any other but nil as JSON.
func (c Client) Do(method, path string, body any) Response {
	c.t.Helper()
	var content []byte
	if raw, isRaw := body.(string); isRaw {
		content = []byte(raw)
	} else if body != nil {
		var err error
		content, err = json.Marshal(body)
		c.check(err)
	}
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, bytes.NewReader(content))
	c.check(err)
	req.Header = c.headers()
	res, err := httpClient.Do(req)
	c.check(err)
	defer res.Body.Close()
	content, err = io.ReadAll(res.Body)
	c.check(err)
	if offset := res.Header.Get("Chirper-Offset"); offset != "" {
		c.written.Store(offset[:strings.LastIndex(offset, ":")], offset)
	}
	return Response{Status: res.StatusCode, Header: res.Header, Body: content, t: c.t, request: method + " " + path}
}

func (c Client) headers() http.Header {
	header := http.Header{}
	for _, offset := range c.written.Range {
		header.Add("Chirper-After", offset.(string))
	}
	maps.Copy(header, c.header)
	return header
}

func (c Client) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// Get reads something that must be there into v. It asks again while the response is stale.
func (c Client) Get(path string, v any) (r Response) {
	c.t.Helper()
	Eventually(c.t, "a response to GET "+path+" that is not stale", func() bool {
		r = c.Do(http.MethodGet, path, nil)
		return r.Header.Get("Chirper-Stale") == ""
	})
	r.Want(http.StatusOK).Decode(v)
	return r
}

// All reads every page of a list.
func All[T any](c Client, path string) (all []T) {
	c.t.Helper()
	for path != "" {
		var page []T
		path = c.Get(path, &page).Next()
		all = append(all, page...)
	}
	return all
}

// A Response has been read whole.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

func (r Response) String() string { return fmt.Sprintf("%s: %d %.400s", r.request, r.Status, r.Body) }

// Want fails the test unless the response has this status.
func (r Response) Want(status int) Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s; want status %d", r, status)
	}
	return r
}

// WantProblem fails the test unless the response is a problem with this status and code.
func (r Response) WantProblem(status int, code string) Response {
	r.t.Helper()
	var problem struct{ Code string }
	if r.Want(status).Decode(&problem); problem.Code != code {
		r.t.Fatalf("%s; want the code %s", r, code)
	}
	return r
}

// Decode reads the body into v.
func (r Response) Decode(v any) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, v); err != nil {
		r.t.Fatalf("%s: %v", r, err)
	}
}

// Next returns the path of the next page, or "".
func (r Response) Next() string {
	return strings.TrimSuffix(strings.TrimPrefix(r.Header.Get("Link"), "<"), `>; rel="next"`)
}
