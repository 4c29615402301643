package locator

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/retry"
)

// Visit keeps a static entry until ctx ends. It is the heartbeat the other way round, for an instance
// that doesn't know of this gateway: we bring it the list, and it answers with its registration.
func (r *Registry) Visit(ctx context.Context, service, url string, token func() string) {
	e := newEntry()
	for reported := false; ; {
		var beat Registration
		visit, cancel := context.WithTimeout(ctx, silence)
		err := rest.Call(visit, http.MethodPost, url+Path, token(), r.view(), &beat)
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
