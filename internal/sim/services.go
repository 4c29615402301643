package sim

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/host"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/activity"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/friend"
	"github.com/chirper/chirper/services/like"
	"github.com/chirper/chirper/services/media"
	"github.com/chirper/chirper/services/presence"
	"github.com/chirper/chirper/services/search"
)

const (
	gatewayName      = "gateway"
	presenceInterval = 10 * time.Second
)

var (
	logs      = []string{"friend", "chirp", "like", "activity", "media"}
	storeless = []string{presence.Name, search.Name}
	builtIn   = slices.Concat(logs, storeless)
)

func (w *world) services() []string {
	names := slices.Clone(builtIn)
	for _, guest := range w.Guests {
		names = append(names, guest.Name)
	}
	return names
}

// parts returns what a process is made of.
func (p *process) parts(data string) *Parts {
	w := p.world
	parts := &Parts{Service: p.service, Data: data, Store: p.connect(), Blobs: blobs{p}}
	services := map[string]kit.OpenFunc{
		"friend": friend.NewWithWeakHashes, "chirp": chirp.New, "like": like.New, "activity": activity.New,
		presence.Name: presence.Every(presenceInterval), search.Name: search.New,
		"media": func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
			return media.Config{Blobs: parts.Blobs, TTL: w.MediaTTL}.Open(ctx, env)
		},
	}
	for _, guest := range w.Guests {
		services[guest.Name] = guest.Open
	}
	if parts.Open = services[p.service]; w.Plant != nil {
		w.Plant(parts)
	}
	return parts
}

// serve is the process's main function, as "chirper serve" is a real one's.
func (p *process) serve(ctx context.Context, l *listener) error {
	w, keys, data := p.world, token.NewKeys(p.world.secret), filepath.Join(p.world.dir, "data", p.name)
	if err := os.MkdirAll(data, 0o700); err != nil {
		return err
	}
	parts := p.parts(data)
	if p.service == gatewayName {
		return gateway.Run(ctx, l, gateway.Config{Keys: keys, Web: fstest.MapFS{}, Services: builtIn, Expected: w.services(), Data: parts.Data})
	}
	h := host.WithKeys(host.Config{Name: p.service, Instance: p.number, Gateways: gatewayURLs("")}, keys)
	env := h.Env()
	env.Data, env.EraseAfter = parts.Data, w.EraseAfter
	return h.Run(ctx, l, func(ctx context.Context) (*kit.Service, error) {
		if parts.Store == nil {
			return parts.Open(ctx, env)
		}
		return h.OpenOn(ctx, parts.Store, env, parts.Open)
	})
}

func gatewayURLs(prefix string) (urls []string) {
	for number := 1; number <= instances; number++ {
		urls = append(urls, fmt.Sprintf("http://%s%s", prefix, address(gatewayName, number, 0)))
	}
	return urls
}
