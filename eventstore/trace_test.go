package eventstore

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace/noop"
)

type failedSpan struct {
	noop.Span
	description string
}

func (s *failedSpan) SetStatus(_ codes.Code, description string) { s.description = description }

func TestASpanNeverQuotesAnError(t *testing.T) {
	for err, want := range map[error]string{errors.New("PERSONAL"): "failed", fmt.Errorf("PERSONAL: %w", ErrBusy): ErrBusy.Error()} {
		span := new(failedSpan)
		if endSpan(span, err); strings.Contains(span.description, "PERSONAL") || !strings.Contains(span.description, want) {
			t.Errorf("%q gives the span %q", err, span.description)
		}
	}
}
