package main

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/chirper/chirper/internal/settings"
)

// startLogging logs to standard error, at the level that the operator has set for the part.
func startLogging(format, part string, instance int) error {
	options := &slog.HandlerOptions{Level: settings.Level(part)}
	switch tidy(format) {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, options)).With("part", part, "instance", instance))
	default:
		return fmt.Errorf("--log-format must be text or json, not %q", format)
	}
	return nil
}
