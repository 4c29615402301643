package operator

import (
	"context"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/settings"
	"github.com/chirper/chirper/kit"
)

// An instance that has not taken a change in this time has also missed its heartbeats.
const settingTimeout = 5 * time.Second

// Settings are the keys that are not at their default, and the kinds of key that there are.
type Settings struct {
	Values map[string]string `json:"values"`
	Kinds  []settings.Kind   `json:"kinds"`
}

func (g *Gateway) settings(w http.ResponseWriter, _ *http.Request) error {
	return kit.JSON(w, http.StatusOK, Settings{settings.Process.Values(), settings.Kinds})
}

func (g *Gateway) set(w http.ResponseWriter, r *http.Request) error {
	body, err := kit.Decode[struct{ Value string }](w, r)
	if err != nil {
		return err
	}
	key, value, err := settings.Parse(param(r, "key"), body.Value, append(g.Registry.Names(), "gateway"))
	if err != nil {
		return err
	}
	change := settings.Process.Set(key, value)
	ctx, cancel := context.WithTimeout(r.Context(), settingTimeout)
	defer cancel()
	if g.Registry.Await(ctx, func(instance locator.Registration) bool { return instance.Settings.Has(key, change) }) != nil {
		return problem.New(problem.OutcomeUnknown, "%s is set, but not every instance has confirmed it yet", key)
	}
	return g.settings(w, r)
}
