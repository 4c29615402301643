package operator

import (
	"context"
	"net/http"
	"net/http/httputil"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/forwarded"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// mountUsers adds the routes that the friend service answers, from its [kit.Service.Operator].
func (g *Gateway) mountUsers(r chi.Router) {
	toFriend := kit.Handle(g.relayToFriend)
	r.Get("/api/operator/users/{id}", toFriend)
	r.Post("/api/operator/users/{id}/suspend", toFriend)
	r.Post("/api/operator/users/{id}/unsuspend", toFriend)
	r.Post("/api/operator/users/{id}/erase", toFriend)
	r.Post("/api/operator/users/{id}/reset", toFriend)
	r.Get("/api/operator/erased", toFriend)
	r.Get("/api/operator/participants", toFriend)
	r.Delete("/api/operator/participants/{name}", toFriend)
}

// site returns where browsers reach the page, for the links that the friend service makes.
func (g *Gateway) site(r *http.Request) string {
	switch {
	case len(g.PublicOrigins) > 0:
		return g.PublicOrigins[0]
	case forwarded.Secure(r):
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

func (g *Gateway) relayToFriend(w http.ResponseWriter, r *http.Request) error {
	service, instances := g.service(friendapi.Log)
	if len(instances) == 0 {
		return problem.New(problem.Unavailable, "the friend service is down")
	}
	instance := instances.Owner(eventstore.PartitionOf(param(r, "id"), max(1, service.Partitions)))
	target, err := url.Parse(instance.URL + "/internal")
	if err != nil {
		return err
	}
	ctx, giveUp := context.WithTimeout(r.Context(), server.RequestTimeout)
	defer giveUp()
	defer g.Registry.OnTimeout(instance, giveUp)()
	relay := httputil.ReverseProxy{
		Transport: direct.Client.Transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Set("Authorization", "Bearer "+g.Token())
			r.Out.Header.Set("Chirper-Site", g.site(r.In))
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			code := problem.OutcomeUnknown
			if r.Method == http.MethodGet {
				code = problem.Unavailable
			}
			problem.Write(w, problem.New(code, "%s did not respond: try again", instance))
		},
	}
	relay.ServeHTTP(w, r.WithContext(ctx))
	return nil
}
