package operator

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/kit"
)

// verifyPath is the one route of an instance that takes as long as its work does.
const verifyPath = "/internal/verify"

func (g *Gateway) verify(w http.ResponseWriter, r *http.Request) error {
	return kit.JSON(w, http.StatusOK, fanOut(g.Registry.Names(), func(service string) []eventstore.Verdict { return g.verifyService(r.Context(), service) }))
}

// verifyService asks one instance if they share a store, and all if each has its own read model.
func (g *Gateway) verifyService(ctx context.Context, name string) []eventstore.Verdict {
	named := func(prefix string, ask func(response any) error) (verdicts []eventstore.Verdict) {
		if err := ask(&verdicts); err != nil {
			return []eventstore.Verdict{{Name: prefix, Problems: []string{err.Error()}}}
		}
		for i := range verdicts {
			verdicts[i].Name = prefix + "/" + verdicts[i].Name
		}
		return verdicts
	}
	switch service, instances := g.service(name); {
	case service.Ready && len(service.Consumers) == 0:
		return nil
	case service.Partitions == 0 && len(instances) > 1:
		return fanOut(instances, func(i locator.Instance) []eventstore.Verdict {
			return named(i.String(), func(response any) error { return g.call(ctx, i, http.MethodPost, verifyPath, response) })
		})
	default:
		return named(name, func(response any) error { return g.callAny(ctx, name, http.MethodPost, verifyPath, response) })
	}
}
