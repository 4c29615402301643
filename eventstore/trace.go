package eventstore

import (
	"context"
	"errors"
	"strconv"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

// A trace goes from a command's context into its events, and from there to each consumer. Spans cost
// nothing unless the program has set up OpenTelemetry.
var tracer = otel.Tracer("github.com/chirper/chirper/eventstore")

const traceparent = "traceparent"

func traceOf(ctx context.Context) string {
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return carrier[traceparent]
}

func withTraceOf(ctx context.Context, e Event) context.Context {
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{traceparent: e.Traceparent})
}

func (b *Batch) startSpan(ctx context.Context) context.Context {
	consumer, log := b.consumer.name, b.consumer.source.Name()
	if !b.owner || b.Event.Traceparent == "" {
		return ctx
	}
	ctx, span := tracer.Start(withTraceOf(ctx, b.Event), consumer+" applies "+b.Event.Type, trace.WithSpanKind(trace.SpanKindConsumer),
		trace.WithAttributes(attribute.String("consumer", consumer), attribute.String("log", log),
			placeAttribute(b.Event.Partition, b.Event.Offset), attribute.Int("generation", b.generation)))
	b.spans = append(b.spans, span)
	return ctx
}

func (b *Batch) endSpans(err error) {
	for _, span := range b.spans {
		endSpan(span, err)
	}
}

func placeAttribute(partition int, offset int64) attribute.KeyValue {
	return attribute.String("event", strconv.Itoa(partition)+":"+strconv.FormatInt(offset, 10))
}

// endSpan names only the kind of an error. Its text may quote an event, and no [Erasure] reaches a trace.
func endSpan(span trace.Span, err error) {
	if err != nil {
		kind := "the command or the handler failed"
		for _, known := range []error{ErrUnavailable, ErrOutcomeUnknown, ErrBusy, ErrTooLarge, ErrIDReused} {
			if errors.Is(err, known) {
				kind = known.Error()
			}
		}
		span.SetStatus(codes.Error, kind)
	}
	span.End()
}
