package supervisor

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/chirper/chirper/internal/problem"
)

// Path is where Handler serves. The gateway passes on requests for the same path.
const Path = "/api/operator/processes"

// Handler is the control API. The caller must guard it.
//
//	GET  Path                   the Status of every instance
//	POST Path/ACTION/NAME[/N]   an Action; responds with the Status of the instances named
func (s *Supervisor) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+Path, func(w http.ResponseWriter, r *http.Request) {
		respond(w, s.List(r.Context()))
	})
	routes.HandleFunc("POST "+Path+"/{action}/{target...}", func(w http.ResponseWriter, r *http.Request) {
		// An action finishes even if its caller goes, so that no recycle is left half done.
		list, err := s.Do(context.WithoutCancel(r.Context()), Action(r.PathValue("action")), r.PathValue("target"))
		switch {
		case err == nil:
			respond(w, list)
		case problem.Is(err, problem.NotFound):
			problem.Write(w, err)
		case errors.Is(err, ErrDown):
			problem.Write(w, problem.New(problem.Invalid, "%v", err))
		default:
			problem.Write(w, problem.New(problem.Unavailable, "%v", err))
		}
	})
	return routes
}

func respond(w http.ResponseWriter, list []Status) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(list)
}
