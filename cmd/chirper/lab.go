package main

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/around"
	"github.com/chirper/chirper/internal/ops/faults"
	"github.com/chirper/chirper/internal/ops/naive"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/member"
)

// openInLab is open with all around it that lets an operator measure the service and break it.
func (k kit) openInLab(ctx context.Context, name string) (*member.Service, error) {
	f, store := &faults.Faults{Service: name, Settings: &settings.Process}, k.store
	if store == nil {
		service, err := k.open(ctx, name, func(log string) eventstore.Source { return f.Source(k.member.Stream(log)) })
		if err == nil {
			service.Routes = f.Routes(service.Routes)
		}
		return service, err
	}

	k.store = around.Store(around.Store(store, f.StoreCall), telemetry.StoreCall)
	service, err := k.open(ctx, name, k.member.Stream)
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
