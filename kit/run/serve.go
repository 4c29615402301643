package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/host"
	"github.com/chirper/chirper/internal/process"
	"github.com/chirper/chirper/internal/stores"
	"github.com/chirper/chirper/kit"
)

// Serve runs one instance of a service until ctx ends. It serves health checks at once, and waits for
// the database if it must. It fails if the service has had a log, and that is now missing or damaged.
//
// To stop, it leaves the gateways, finishes the requests that it has accepted, closes its sockets with
// "going away", and lets its consumers store their offsets.
func Serve(ctx context.Context, config Config, open kit.OpenFunc) error {
	set, err := stores.At(config.Store, config.Data)
	if err != nil {
		return err
	}
	h, err := newHost(config)
	if err != nil {
		return err
	}
	listener, err := process.Listen(config.ListenFD, cmp.Or(strings.TrimSpace(config.Addr), "127.0.0.1:0"))
	if err != nil {
		return err
	}
	env := h.Env()
	env.Data, env.Partitions = config.Data, config.Partitions
	if config.NoStore {
		return h.Run(ctx, listener, func(ctx context.Context) (*kit.Service, error) { return open(ctx, env) })
	}

	release, unwritable := set.Use(ctx, config.Name)
	defer release()
	var store eventstore.Store
	err = h.Run(ctx, listener, func(ctx context.Context) (*kit.Service, error) {
		if store == nil {
			opened, err := set.OpenKnown(ctx, config.Name)
			if err != nil {
				return nil, set.Explain(config.Name, err)
			}
			store = opened
		}
		service, err := h.OpenOn(ctx, store, env, open)
		if err != nil {
			return nil, set.Explain(config.Name, err)
		}
		if err := cmp.Or(unwritable, set.Remember(ctx, config.Name, store)); err != nil {
			slog.Warn("can't note the log in the data folder, so the loss of its store may go unnoticed", "error", err)
		}
		return service, nil
	})
	if store != nil {
		err = errors.Join(err, store.Close())
	}
	return err
}

func newHost(config Config) (*host.Host, error) {
	gateways, err := process.HTTPURLs("--gateway", config.Gateways)
	if err != nil {
		return nil, err
	}
	h, err := host.New(host.Config{
		Name: config.Name, Instance: config.Instance, Gateways: gateways, SecretFile: config.SecretPath(), Advertise: config.Advertise,
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; name that folder with --data, or the file with --secret-file", err)
	}
	return h, err
}
