package gateway

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/chirper/chirper/internal/problem"
)

// status lists the services. When one is down, the response is also a problem like any other 503.
func (g *gateway) status(w http.ResponseWriter, _ *http.Request) {
	type service struct {
		Name      string `json:"name"`
		Ready     bool   `json:"ready"`
		Instances int    `json:"instances"`
	}
	var response struct {
		*problem.Error
		Services []service `json:"services"`
	}
	var down []string
	for _, name := range g.registry.Names() {
		ready := len(g.registry.List().Of(name).Ready())
		response.Services = append(response.Services, service{name, ready > 0, ready})
		if ready == 0 {
			down = append(down, name)
		}
	}
	w.Header().Set("Content-Type", "application/json")
	if len(down) > 0 {
		response.Error = problem.New(problem.Unavailable, "down: %s", strings.Join(down, ", "))
		w.Header().Set("Content-Type", "application/problem+json")
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(response)
}
