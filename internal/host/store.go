package host

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/around"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/kit"
)

// OpenOn gives the service a store that is measured and that the operator can make fail. The operator's
// settings are kept in the store itself, so that they outlast a stop of the whole system.
func (h *Host) OpenOn(ctx context.Context, store eventstore.Store, env *kit.Env, open kit.OpenFunc) (*kit.Service, error) {
	if err := settings.Process.Load(ctx, store); err != nil {
		return nil, err
	}
	watched := around.Store(store, h.Writes.StoreCall)
	env.Store = around.Store(around.Store(watched, h.Faults.StoreCall), telemetry.StoreCall)
	service, err := open(ctx, env)
	if err == nil {
		service.Tasks = append(service.Tasks,
			func(ctx context.Context) { settings.Process.Keep(ctx, store) },
			func(ctx context.Context) { h.Writes.Probe(ctx, store) })
	}
	return service, err
}
