package gateway

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
)

// status lists the services. When one is down or can't write, the response is also a problem like any other 503.
func (g *gateway) status(w http.ResponseWriter, _ *http.Request) {
	type service struct {
		Name      string `json:"name"`
		Ready     bool   `json:"ready"`
		Instances int    `json:"instances"`
		ReadOnly  bool   `json:"readOnly,omitempty"`
	}
	var response struct {
		*problem.Error
		Services []service `json:"services"`
	}
	var down, readOnly, troubles []string
	for _, name := range g.registry.Names() {
		ready := g.registry.List().Of(name).Ready()
		refused := slices.ContainsFunc(ready, func(i locator.Instance) bool { return i.Unwritable != "" })
		response.Services = append(response.Services, service{name, len(ready) > 0, len(ready), refused})
		if len(ready) == 0 {
			down = append(down, name)
		} else if refused {
			readOnly = append(readOnly, name)
		}
	}
	if len(down) > 0 {
		troubles = append(troubles, "down: "+strings.Join(down, ", "))
	}
	if len(readOnly) > 0 {
		troubles = append(troubles, "can't write: "+strings.Join(readOnly, ", "))
	}
	w.Header().Set("Content-Type", "application/json")
	if len(troubles) > 0 {
		response.Error = problem.New(problem.Unavailable, "%s", strings.Join(troubles, "; "))
		w.Header().Set("Content-Type", "application/problem+json")
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(response)
}
