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

// stepTimeout bounds each step.
const stepTimeout = time.Minute

// A System is a running "chirper dev".
type System struct {
	URL, Token string // of the gateway and an operator
	Control    string // the supervisor's own URL; if empty, the gateway forwards the commands
}

// An admin does what an operator would do with the other commands.
type admin struct{ gateway, control client.Client }

func newAdmin(system System) admin {
	return admin{
		gateway: client.Client{URL: system.URL, Token: system.Token, MustRespond: true},
		control: client.Client{URL: cmp.Or(system.Control, system.URL), Token: system.Token, MustRespond: true},
	}
}

// inspect returns the services to kill and the mode to put back. It refuses a system that is already
// broken on purpose, where the demo would prove nothing.
func (h admin) inspect(ctx context.Context) (services []string, mode string, err error) {
	var processes []supervisor.Status
	if err := get(ctx, h.control, supervisor.Path, &processes); err != nil {
		return nil, "", err
	}
	for _, process := range processes {
		if process.State == supervisor.Down || process.State == supervisor.Frozen {
			return nil, "", fmt.Errorf(`%s/%d is %s: run "chirper start %[1]s" first`, process.Service, process.Instance, process.State)
		}
		if waits[process.Service] != nil && !slices.Contains(services, process.Service) {
			services = append(services, process.Service)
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
	if err := get(ctx, h.gateway, "/api/operator/settings", &settings); err != nil {
		return nil, "", err
	}
	for key := range settings.Values {
		if key != "mode" && !strings.HasSuffix(key, "log-level") {
			return nil, "", fmt.Errorf(`the fault %s is on: run "chirper set %[1]s off" first`, key)
		}
	}
	var consumers []operator.Consumer
	if err := get(ctx, h.gateway, "/api/operator/consumers", &consumers); err != nil {
		return nil, "", err
	}
	if i := slices.IndexFunc(consumers, func(c operator.Consumer) bool { return c.State == "paused" }); i >= 0 {
		return nil, "", fmt.Errorf(`%s is paused: run "chirper consumers resume %[1]s" first`, consumers[i].Name)
	}
	return services, cmp.Or(settings.Values["mode"], "async"), nil
}

func (h admin) process(ctx context.Context, action supervisor.Action, service string) error {
	return command(ctx, h.control, http.MethodPost, supervisor.Path+"/"+string(action)+"/"+service, nil)
}

func (h admin) setMode(ctx context.Context, mode string) error {
	return command(ctx, h.gateway, http.MethodPut, "/api/operator/settings/mode", client.Fields{"value": mode})
}

func get(ctx context.Context, c client.Client, path string, response any) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return c.Do(ctx, http.MethodGet, path, nil, response)
}

// command finishes even after Ctrl-C, so that nothing is left half done and all can be undone.
func command(ctx context.Context, c client.Client, method, path string, body any) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stepTimeout)
	defer cancel()
	return c.Retry(ctx, method, path, body, nil)
}

// await returns check's last error if that lasts for too long.
func await(ctx context.Context, check func(context.Context) error) error {
	for deadline := time.Now().Add(stepTimeout); ; {
		err := check(ctx)
		if err == nil || time.Now().After(deadline) {
			return err
		}
		if !retry.Pause(ctx, 100*time.Millisecond) {
			return ctx.Err()
		}
	}
}
