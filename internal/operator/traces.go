package operator

import (
	"net/http"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/trace"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/kit"
)

// trace responds with the spans that the live processes still hold, by start time.
func (g *Gateway) trace(w http.ResponseWriter, r *http.Request) error {
	id, err := traceID(r)
	if err != nil {
		return err
	}
	spans := fanOut(g.Registry.List(), func(instance locator.Instance) (own []telemetry.Span) {
		_ = g.call(r.Context(), instance, http.MethodGet, "/internal/traces/"+id.String(), &own)
		return own
	})
	spans = append(spans, telemetry.SpansOf(id)...)
	slices.SortFunc(spans, func(a, b telemetry.Span) int { return a.Start.Compare(b.Start) })
	return kit.JSON(w, http.StatusOK, spans)
}

func rememberedSpans(w http.ResponseWriter, r *http.Request) error {
	id, err := traceID(r)
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, telemetry.SpansOf(id))
}

// traceID also takes a whole traceparent, as an event has it.
func traceID(r *http.Request) (trace.TraceID, error) {
	typed := param(r, "trace")
	if parts := strings.Split(typed, "-"); len(parts) == 4 {
		typed = parts[1]
	}
	id, err := trace.TraceIDFromHex(typed)
	if err != nil {
		return id, problem.New(problem.Invalid, "a trace's id is 32 hexadecimal digits, as in the header Chirper-Trace")
	}
	return id, nil
}
