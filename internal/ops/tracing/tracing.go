// Package tracing sets up OpenTelemetry for a process. Spans go to the process's own memory and, if the
// standard OTEL_* variables name a collector, there too.
package tracing

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"github.com/chirper/chirper/internal/telemetry"
)

const flushTimeout = time.Second

// Start returns what sends the last spans.
func Start(ctx context.Context, service string, instance int) (stop func(), err error) {
	who, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.namespace", "chirper"),
		attribute.String("service.name", service), attribute.String("service.instance.id", service+"/"+strconv.Itoa(instance))), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("correct OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	options := []sdk.TracerProviderOption{sdk.WithResource(who), sdk.WithSpanProcessor(memory{service, instance})}
	if os.Getenv("OTEL_TRACES_SAMPLER") == "" {
		// The caller decides what is exported. The process's own memory takes a trace either way.
		options = append(options, sdk.WithSampler(sdk.AlwaysRecord(sdk.ParentBased(sdk.AlwaysSample()))))
	}
	if exportWanted() {
		if protocol := variable("PROTOCOL"); protocol == "grpc" {
			return nil, fmt.Errorf("traces go over HTTP, not %s: set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, and use the collector's port 4318", protocol)
		}
		exporter, err := otlptracehttp.New(ctx)
		if err != nil {
			return nil, fmt.Errorf("correct the OTEL_EXPORTER_OTLP_* variables: %w", err)
		}
		options = append(options, sdk.WithBatcher(exporter))
	}
	provider := sdk.NewTracerProvider(options...)
	otel.SetTracerProvider(provider)
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Warn("could not export traces", "error", err) }))
	return func() {
		flush, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		_ = provider.Shutdown(flush)
	}, nil
}

func exportWanted() bool {
	exporter := os.Getenv("OTEL_TRACES_EXPORTER")
	return os.Getenv("OTEL_SDK_DISABLED") != "true" && (exporter == "otlp" || exporter == "" && variable("ENDPOINT") != "")
}

func variable(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

type memory struct {
	service  string
	instance int
}

func (m memory) OnEnd(s sdk.ReadOnlySpan) {
	span := telemetry.Span{
		Trace: s.SpanContext().TraceID(), ID: s.SpanContext().SpanID().String(), Name: s.Name(), Kind: s.SpanKind().String(),
		Service: m.service, Instance: m.instance, Start: s.StartTime(), Millis: s.EndTime().Sub(s.StartTime()).Seconds() * 1000,
		Error: s.Status().Description,
	}
	if s.Parent().IsValid() {
		span.Parent = s.Parent().SpanID().String()
	}
	telemetry.Remember(span, s.Attributes())
}

func (memory) OnStart(context.Context, sdk.ReadWriteSpan) {}
func (memory) ForceFlush(context.Context) error           { return nil }
func (memory) Shutdown(context.Context) error             { return nil }
