package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/retry"
)

// patience bounds each step.
const patience = time.Minute

// A System is a running "chirper dev".
type System struct {
	URL, Token string // of the gateway and an operator
	Control    string // the supervisor's own URL; if empty, the gateway passes orders on
}

// hands do what an operator would do with the other commands.
type hands struct{ gateway, control client.Client }

func newHands(system System) hands {
	return hands{
		gateway: client.Client{URL: system.URL, Token: system.Token, MustAnswer: true},
		control: client.Client{URL: cmp.Or(system.Control, system.URL), Token: system.Token, MustAnswer: true},
	}
}

// inspect returns the services to kill and the mode to put back. It refuses a system that is already
// broken on purpose, where the demo would prove nothing.
func (h hands) inspect(ctx context.Context) (services []string, mode string, err error) {
	var parts []supervisor.Status
	if err := ask(ctx, h.control, supervisor.Path, &parts); err != nil {
		return nil, "", err
	}
	for _, part := range parts {
		if part.State == supervisor.Down || part.State == supervisor.Frozen {
			return nil, "", fmt.Errorf(`%s/%d is %s: run "chirper start %[1]s" first`, part.Service, part.Instance, part.State)
		}
		if waits[part.Service] != nil && !slices.Contains(services, part.Service) {
			services = append(services, part.Service)
		}
	}
	if services == nil {
		return nil, "", errors.New(`no service is running: see "chirper ps"`)
	}
	// Starting what is up changes nothing, and is refused unless "chirper dev" runs the system.
	if err := h.process(ctx, supervisor.Start, services[0]); err != nil {
		return nil, "", err
	}

	var settings operator.Settings
	if err := ask(ctx, h.gateway, "/api/operator/settings", &settings); err != nil {
		return nil, "", err
	}
	for key := range settings.Values {
		if key != "mode" && !strings.HasSuffix(key, "log-level") {
			return nil, "", fmt.Errorf(`the fault %s is on: run "chirper set %[1]s off" first`, key)
		}
	}
	var consumers []operator.Consumer
	if err := ask(ctx, h.gateway, "/api/operator/consumers", &consumers); err != nil {
		return nil, "", err
	}
	if i := slices.IndexFunc(consumers, func(c operator.Consumer) bool { return c.State == "paused" }); i >= 0 {
		return nil, "", fmt.Errorf(`%s is paused: run "chirper consumers resume %[1]s" first`, consumers[i].Name)
	}
	return services, cmp.Or(settings.Values["mode"], "async"), nil
}

func (h hands) process(ctx context.Context, action supervisor.Action, service string) error {
	return order(ctx, h.control, http.MethodPost, supervisor.Path+"/"+string(action)+"/"+service, nil)
}

func (h hands) setMode(ctx context.Context, mode string) error {
	return order(ctx, h.gateway, http.MethodPut, "/api/operator/settings/mode", client.Fields{"value": mode})
}

func ask(ctx context.Context, c client.Client, path string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return c.Do(ctx, http.MethodGet, path, nil, answer)
}

// order goes on after Ctrl-C. So nothing is left half done, and what was done can be put back.
func order(ctx context.Context, c client.Client, method, path string, body any) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return c.Insist(ctx, method, path, body, nil)
}

// await returns check's last error if that lasts for too long.
func await(ctx context.Context, check func(context.Context) error) error {
	for deadline := time.Now().Add(patience); ; {
		err := check(ctx)
		if err == nil || time.Now().After(deadline) {
			return err
		}
		if !retry.Pause(ctx, 100*time.Millisecond) {
			return ctx.Err()
		}
	}
}
