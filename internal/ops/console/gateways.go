package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
)

const (
	readTimeout    = 5 * time.Second
	commandTimeout = 15 * time.Second
	verifyTimeout  = 5 * time.Minute

	wrongSecret = "the gateway refuses the console's token: give both the same --secret-file"
)

// gateways is the client of the operator's API.
type gateways struct {
	urls     []string
	keys     *token.Keys
	lastGood atomic.Int64 // the index of one that has responded lately
}

func (g *gateways) best() string { return g.urls[g.lastGood.Load()] }

func (g *gateways) token() string { return g.keys.Scoped(token.Operator, time.Minute) }

func get[T any](ctx context.Context, g *gateways, url string) (*T, error) {
	var response T
	if err := rest.Call(ctx, http.MethodGet, url, g.token(), nil, &response); err != nil {
		return nil, err
	}
	return &response, nil
}

// relay passes a request to a gateway. None of the browser's headers go with it: they hold the app's
// cookie, and an origin that the gateway would refuse.
func (g *gateways) relay(timeout time.Duration) http.HandlerFunc {
	return kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		var body, response json.RawMessage
		var err error
		if r.Method == http.MethodPut {
			if body, err = kit.Decode[json.RawMessage](w, r); err != nil {
				return err
			}
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		err = rest.Call(ctx, r.Method, g.best()+r.URL.RequestURI(), g.token(), body, &response)
		switch _, refused := errors.AsType[*problem.Error](err); {
		case err == nil:
			return kit.JSON(w, http.StatusOK, response)
		case !refused:
			return problem.New(problem.Unavailable, "this needs the gateway, which doesn't respond")
		case problem.Is(err, problem.Unauthorized): // The page would take it that its own token is bad.
			return problem.New(problem.Unavailable, wrongSecret)
		}
		return err
	})
}
