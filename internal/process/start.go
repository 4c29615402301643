// Package process is what the chirper command and an outside service's program have in common: signals,
// flags from the environment, logging, tracing and listening.
package process

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/ops/tracing"
	"github.com/chirper/chirper/internal/settings"
)

// Main calls run with a context that a signal ends. If run fails, it prints the cause on one line, which
// a supervisor can read, and exits.
func Main(run func(context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // The first signal asks for a clean stop. A second one ends the process.

	if err := run(ctx); err != nil {
		if ctx.Err() != nil && errors.Is(err, context.Canceled) {
			err = errors.New("interrupted before it finished")
		}
		fmt.Fprintln(os.Stderr, supervisor.FailurePrefix+strings.Join(strings.Fields(err.Error()), " "))
		os.Exit(1)
	}
}

// Observe starts tracing, and logging to standard error at the level that the operator has set. It
// returns what sends the last spans.
func Observe(ctx context.Context, name string, instance int, logFormat string) (stop func(), err error) {
	options := &slog.HandlerOptions{Level: settings.Level(name)}
	switch strings.ToLower(strings.TrimSpace(logFormat)) {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, options)).With("part", name, "instance", instance))
	default:
		return nil, fmt.Errorf("--log-format must be text or json, not %q", logFormat)
	}
	return tracing.Start(ctx, name, instance)
}
