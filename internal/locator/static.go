package locator

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/retry"
)

// Visit keeps a static entry until ctx ends. It is the heartbeat the other way round, for an instance
// that doesn't know of this gateway: we bring it the list, and it answers with its registration.
func (r *Registry) Visit(ctx context.Context, service, url string, token func() string) {
	e := newEntry()
	for reported := false; ; {
		var beat Registration
		visit, cancel := context.WithTimeout(ctx, silence)
		err := Call(visit, http.MethodPost, url+Path, token(), r.view(), &beat)
		cancel()
		if err == nil && beat.Service != service {
			err = fmt.Errorf("it is an instance of %q", beat.Service)
		}
		if err == nil {
			beat.URL = url
			err = r.update(e, beat)
		}
		if err != nil {
			if !reported && ctx.Err() == nil {
				slog.Warn("a static entry is down", "service", service, "url", url, "error", err)
			}
			r.remove(e)
			e.silent()
			e = newEntry()
		}
		if reported = err != nil; !retry.Pause(ctx, heartbeat) {
			return
		}
	}
}

// Call makes a request of an instance, in JSON both ways. A refusal is a *[problem.Error].
func Call(ctx context.Context, method, url, token string, body, answer any) error {
	content, _ := json.Marshal(body) // All that is sent encodes.
	if string(content) == "null" {
		content = nil // A server notices that its caller has given up only once the body is read.
	}
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(content))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return problem.Read(res)
	}
	return json.NewDecoder(res.Body).Decode(answer)
}

// ServeHTTP answers a gateway's visit. It checks no credentials.
func (c *Client) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var v view
	if err := json.NewDecoder(r.Body).Decode(&v); err != nil {
		problem.Write(w, problem.New(problem.Invalid, "bad list: %v", err))
		return
	}
	c.hear(v)
	_ = json.NewEncoder(w).Encode(c.describe())
}
