package operator

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/kit"
)

const statusTimeout = 3 * time.Second

// An Instance serves the operator API of one service instance. Only gateways call it.
type Instance struct {
	Service     string
	Log         *eventstore.Log // may be nil
	Projections []eventstore.Projection
	Checks      []func(context.Context) eventstore.Verdict
}

var controlCommands = map[string]func(*eventstore.Consumer, context.Context) error{
	"pause":   (*eventstore.Consumer).Pause,
	"resume":  (*eventstore.Consumer).Resume,
	"skip":    (*eventstore.Consumer).Skip,
	"rebuild": (*eventstore.Consumer).Rebuild,
}

// Routes are all under /internal/. The caller must guard them.
func (in Instance) Routes() chi.Router {
	r := rest.NewRouter()
	r.Get("/internal/consumers", kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		return kit.JSON(w, http.StatusOK, in.consumers(r.Context(), statusTimeout))
	}))
	r.Post("/internal/consumers/{order}/{name}", kit.Handle(in.control))
	r.Post(verifyPath, kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		return kit.JSON(w, http.StatusOK, in.verify(r.Context()))
	}))
	r.Get("/internal/traces/{trace}", kit.Handle(rememberedSpans))
	if in.Log != nil {
		r.Get("/internal/events", in.onLog(events))
		r.Get("/internal/state", in.onLog(state))
		r.Get("/internal/commits", in.onLog(commits))
		r.Get("/internal/stamps/{stamp}", in.onLog(hasStamp))
	}
	return r
}

func (in Instance) verify(ctx context.Context) []eventstore.Verdict {
	verdicts := fanOut(in.Projections, func(f eventstore.Projection) []eventstore.Verdict { return []eventstore.Verdict{f.Verify(ctx)} })
	if in.Log != nil {
		if verdict, hasTimers := in.Log.VerifyTimers(ctx); hasTimers {
			verdicts = append(verdicts, verdict)
		}
	}
	for _, check := range in.Checks {
		verdicts = append(verdicts, check(ctx))
	}
	return verdicts
}

func (in Instance) onLog(handle func(http.ResponseWriter, *http.Request, *eventstore.Log) error) http.HandlerFunc {
	return kit.Handle(func(w http.ResponseWriter, r *http.Request) error {
		ctx, cancel := context.WithTimeout(r.Context(), server.RequestTimeout)
		defer cancel()
		return handle(w, r.WithContext(ctx), in.Log)
	})
}

func (in Instance) consumers(ctx context.Context, timeout time.Duration) []Consumer {
	ctx, cancel := context.WithTimeout(locator.Impatient(ctx), timeout)
	defer cancel()
	return fanOut(in.Projections, func(f eventstore.Projection) []Consumer {
		_, controllable := f.(*eventstore.Consumer)
		return []Consumer{{Status: f.Status(ctx), Controllable: controllable}}
	})
}

func (in Instance) control(w http.ResponseWriter, r *http.Request) error {
	send, name := controlCommands[param(r, "order")], param(r, "name")
	i := slices.IndexFunc(in.Projections, func(f eventstore.Projection) bool { return f.Name() == name })
	if send == nil || i < 0 {
		return problem.New(problem.NotFound, "there is no such control command or consumer")
	}
	consumer, controllable := in.Projections[i].(*eventstore.Consumer)
	if !controllable {
		return problem.New(problem.Invalid, "%s/%s takes no control commands, because each instance keeps its own copy of the read model", in.Service, name)
	}
	ctx, cancel := context.WithTimeout(r.Context(), server.RequestTimeout)
	defer cancel()
	switch err := send(consumer, ctx); {
	case errors.Is(err, eventstore.ErrNothingToSkip):
		return problem.New(problem.Invalid, "%s/%s has no failing event to skip", in.Service, name)
	case err != nil:
		return err
	}
	return kit.JSON(w, http.StatusOK, true)
}
