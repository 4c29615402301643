package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/problem"
)

const partPatience = 30 * time.Second

// addParts describes the system to the supervisor.
func (d *dev) addParts(ctx context.Context, gateway net.Listener) error {
	d.parts.Add(supervisor.Part{
		Name: "gateway", Instances: 1, Port: supervisor.Share(gateway), Patience: partPatience,
		Command: func(instance int) *exec.Cmd {
			return d.serve("gateway", instance, "--supervisor", d.urls.Control,
				"--classic="+strconv.FormatBool(d.classic), "--write-rate", fmt.Sprint(d.writeRate))
		},
		Ready: func(ctx context.Context, _ string) error {
			_, err := askReady(ctx, d.urls.Gateway)
			return err
		},
	})

	storeURL, err := d.addCassandra(ctx)
	if err != nil {
		return err
	}
	for _, name := range serviceNames {
		d.parts.Add(supervisor.Part{
			Name: name, Instances: d.replicas, Port: supervisor.FreePorts{}, Patience: partPatience,
			Command: func(instance int) *exec.Cmd {
				cmd := d.serve(name, instance, "--gateway", d.urls.Gateway, "--partitions", strconv.Itoa(d.partitions),
					"--presence-interval", d.presenceInterval.String())
				cmd.Env = append(cmd.Env, "CHIRPER_STORE="+storeURL) // Arguments are public, and this may hold a password.
				return cmd
			},
			Ready: d.serviceReady,
		})
	}
	return nil
}

// everyServed names the parts that are "chirper serve".
func everyServed() []string { return slices.Concat(serviceNames, []string{"gateway"}) }

func (d *dev) serve(name string, instance int, flags ...string) *exec.Cmd {
	args := []string{"serve", name, "--instance", strconv.Itoa(instance), "--listen-fd", "3", "--data", d.data}
	cmd := exec.Command(d.binary.Load().(string), append(args, flags...)...)
	cmd.Env = environmentWithoutFlags()
	return cmd
}

// serviceReady holds out until requests reach the instance, unless there is no gateway to send any.
func (d *dev) serviceReady(ctx context.Context, addr string) error {
	listed, err := askReady(ctx, "http://"+addr)
	if err == nil && !listed && d.parts.Runs("gateway") {
		return errors.New("the gateway doesn't list it")
	}
	return err
}

// probes keep no connection, since one to the gateway's port may lead to a gateway that is leaving.
var probes = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func askReady(ctx context.Context, partURL string) (listed bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, partURL+"/readyz", nil)
	if err != nil {
		return false, err
	}
	res, err := probes.Do(req)
	if err != nil {
		return false, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return false, problem.Read(res)
	}
	var readiness struct{ Listed bool }
	if err := json.NewDecoder(res.Body).Decode(&readiness); err != nil {
		return false, fmt.Errorf("read /readyz: %w", err)
	}
	return readiness.Listed, nil
}
