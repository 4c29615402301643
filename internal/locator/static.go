package locator

import (
	"bytes"
	"context"
	"crypto/rand"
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
	e, from := newEntry(), rand.Text()
	for reported := false; ; {
		beat, err := r.visit(ctx, from, url, token())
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

type visit struct {
	From string `json:"from"` // tells gateways apart
	List List   `json:"list"`
}

func (r *Registry) visit(ctx context.Context, from, url, token string) (beat Registration, err error) {
	ctx, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	body, _ := json.Marshal(visit{From: from, List: r.published()})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url+Path, bytes.NewReader(body))
	if err != nil {
		return beat, err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return beat, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return beat, problem.Read(res)
	}
	err = json.NewDecoder(res.Body).Decode(&beat)
	return beat, err
}

// ServeHTTP answers a gateway's visit. It checks no credentials.
func (c *Client) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var v visit
	if err := json.NewDecoder(r.Body).Decode(&v); err != nil {
		problem.Write(w, problem.New(problem.Invalid, "bad list: %v", err))
		return
	}
	c.hear(v.From, v.List)
	_ = json.NewEncoder(w).Encode(c.Describe())
}
