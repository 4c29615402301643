package tracing_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/propagation"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"github.com/chirper/chirper/internal/ops/tracing"
	"github.com/chirper/chirper/internal/telemetry"
)

func TestATraceThatIsNotSampledIsRememberedButNotExported(t *testing.T) {
	for name, test := range map[string]struct {
		traceparent, sampler string
		remembered, exported int
	}{
		"sampled":                    {"00-00000000000000000000000000000001-0000000000000001-01", "", 1, 1},
		"not sampled":                {"00-00000000000000000000000000000002-0000000000000001-00", "", 1, 0},
		"the operator's own sampler": {"00-00000000000000000000000000000003-0000000000000001-01", "always_off", 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var exported atomic.Int32
			collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { exported.Add(1) }))
			defer collector.Close()
			t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
			if test.sampler != "" {
				t.Setenv("OTEL_TRACES_SAMPLER", test.sampler)
			}
			stop, err := tracing.Start(t.Context(), "test", 1)
			if err != nil {
				t.Fatal(err)
			}
			defer stop()

			ctx := propagation.TraceContext{}.Extract(t.Context(), propagation.MapCarrier{"traceparent": test.traceparent})
			_, span := otel.Tracer("test").Start(ctx, "POST")
			before := len(telemetry.SpansOf(span.SpanContext().TraceID()))
			span.End()
			if err := otel.GetTracerProvider().(*sdk.TracerProvider).ForceFlush(t.Context()); err != nil {
				t.Fatal(err)
			}
			remembered := len(telemetry.SpansOf(span.SpanContext().TraceID())) - before
			if remembered != test.remembered || int(exported.Load()) != test.exported {
				t.Errorf("%d spans are remembered and %d exported", remembered, exported.Load())
			}
		})
	}
}
