package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/chirper/chirper/internal/socket"
)

// clientLeft is the status, by convention, of a request whose client did not wait for its response.
const clientLeft = 499

var tracer = otel.Tracer("github.com/chirper/chirper")

// Observe is middleware for a service's routes, in the service or in a gateway. It goes on with the
// caller's trace, or starts one.
func Observe(service string, next http.Handler) http.Handler {
	took := requestTime.WithLabelValues(service)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket.Requested(r) {
			sockets.Inc()
			defer sockets.Dec()
			next.ServeHTTP(w, r)
			return
		}
		ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
		ctx, span := tracer.Start(ctx, r.Method, trace.WithSpanKind(trace.SpanKindServer))
		defer span.End()
		if chi.RouteContext(ctx) == nil { // A router further on fills this in, and so tells us the route.
			ctx = context.WithValue(ctx, chi.RouteCtxKey, chi.NewRouteContext())
		}
		begun, response := time.Now(), &statusWriter{w, http.StatusOK}
		next.ServeHTTP(response, r.WithContext(ctx))

		if r.Context().Err() != nil {
			response.status = clientLeft
		}
		// Labels come from the table of routes, never from the client.
		method, route := r.Method, chi.RouteContext(ctx).RoutePattern()
		if route == "" {
			method = ""
		}
		took.Observe(time.Since(begun).Seconds())
		requests.WithLabelValues(service, method, route, strconv.Itoa(response.status)).Inc()
		span.SetName(cmp.Or(strings.TrimSpace(method+" "+route), "HTTP"))
		path := strings.Clone(r.URL.Path[:min(len(r.URL.Path), 200)]) // A part would keep the whole request line alive.
		span.SetAttributes(attribute.String("url.path", path), attribute.Int("http.response.status_code", response.status))
		if response.status >= http.StatusInternalServerError {
			span.SetStatus(codes.Error, http.StatusText(response.status))
		}
		if slog.Default().Enabled(ctx, slog.LevelDebug) {
			slog.Debug("answered", "method", r.Method, "path", r.URL.Path, "status", response.status, "took", time.Since(begun), "trace", TraceID(ctx))
		}
	})
}

// TraceID returns the id of the trace that a request is in, if any.
func TraceID(ctx context.Context) string {
	if span := trace.SpanContextFromContext(ctx); span.HasTraceID() {
		return span.TraceID().String()
	}
	return ""
}

// PassTrace makes the next hop of an outgoing request a part of its trace.
func PassTrace(out *http.Request) {
	propagation.TraceContext{}.Inject(out.Context(), propagation.HeaderCarrier(out.Header))
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (s *statusWriter) WriteHeader(status int) {
	s.status = status
	s.ResponseWriter.WriteHeader(status)
}

func (s *statusWriter) Unwrap() http.ResponseWriter { return s.ResponseWriter }
