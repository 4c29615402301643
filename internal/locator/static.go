package locator

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/retry"
)

// Poll keeps a static entry until ctx ends. It is for an instance that doesn't know of this gateway, and
// so sends it no heartbeats: the gateway posts the list, and the instance responds with its registration.
func (r *Registry) Poll(ctx context.Context, service, url string, token func() string) {
	e, refusal := newEntry(), ""
	for reported := false; ; {
		v := r.view()
		v.Refusal = refusal
		var heartbeat Registration
		call, cancel := context.WithTimeout(ctx, heartbeatTimeout)
		err := rest.Call(call, http.MethodPost, url+Path, token(), v, &heartbeat)
		cancel()
		if refusal = ""; err == nil {
			if heartbeat.URL = url; heartbeat.Service != service {
				err = fmt.Errorf("--static lists an instance of %s under the name %s", heartbeat.Service, service)
			} else {
				err = r.update(e, heartbeat)
			}
			if err != nil {
				refusal = err.Error()
			}
		}
		if err != nil {
			if !reported && ctx.Err() == nil {
				slog.Warn("a static entry is down", "service", service, "url", url, "error", err)
			}
			r.remove(e)
			e.timeOut()
			e = newEntry()
		}
		if reported = err != nil; !retry.Pause(ctx, heartbeatInterval) {
			return
		}
	}
}

// ServeHTTP responds to a gateway that polls (POST) or fetches the contract (GET). It checks no credentials.
func (c *Client) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		_ = json.NewEncoder(w).Encode(c.Describe().Contract)
		return
	}
	var v view
	if err := json.NewDecoder(r.Body).Decode(&v); err != nil {
		problem.Write(w, problem.New(problem.Invalid, "bad list: %v", err))
		return
	}
	if v.Refusal != "" || v.accepts(c.Describe().ID) {
		c.record(v.From, verdict{refusal: v.Refusal, polledAt: time.Now()})
	}
	c.receive(v)
	_ = json.NewEncoder(w).Encode(c.registration())
}
