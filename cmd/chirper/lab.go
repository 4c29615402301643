package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/around"
	"github.com/chirper/chirper/internal/faults"
	"github.com/chirper/chirper/internal/naive"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/member"
)

// inLab opens a service with all around it that lets an operator measure it and break it.
func inLab(ctx context.Context, name string, store eventstore.Store, open func(eventstore.Store) (*member.Service, error)) (*member.Service, error) {
	f := &faults.Faults{Service: name, Settings: &settings.Process}
	service, err := open(around.Store(around.Store(store, f.StoreCall), telemetry.StoreCall))
	if err != nil {
		return nil, err
	}
	if err := settings.Process.Load(ctx, store); err != nil {
		service.Log.Close()
		return nil, err
	}
	f.Arm()
	for _, consumer := range service.Consumers {
		consumer.Intercept(f.Source)
	}
	service.Routes = f.Routes(naive.Routes(service.Routes))
	service.Tasks = append(service.Tasks, func(ctx context.Context) { settings.Process.Keep(ctx, store) })
	return service, nil
}

// extraInLab is inLab for a service that has no store.
func extraInLab(name string, m *member.Member, open func(stream func(log string) eventstore.Source) (*member.Service, error)) (*member.Service, error) {
	f := &faults.Faults{Service: name, Settings: &settings.Process}
	service, err := open(func(log string) eventstore.Source { return f.Source(m.Stream(log)) })
	if err == nil {
		service.Routes = f.Routes(service.Routes)
	}
	return service, err
}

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
