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
	"github.com/chirper/chirper/services/media/mediaapi"
)

const readyTimeout = 30 * time.Second

// addProcesses describes the system to the supervisor.
func (d *dev) addProcesses(ctx context.Context, gateway net.Listener) error {
	d.supervisor.Add(supervisor.Program{
		Name: "gateway", Instances: 1, Port: supervisor.Share(gateway), ReadyTimeout: readyTimeout,
		Command: func(instance int) *exec.Cmd {
			cmd := d.withFlags(d.serve("gateway"), instance, "--supervisor", d.urls.Control,
				"--classic="+strconv.FormatBool(d.classic), "--write-rate", fmt.Sprint(d.writeRate))
			cmd.Args = append(cmd.Args, d.front.args()...)
			for _, name := range slices.Concat(optionalNames, d.outsideNames()) {
				cmd.Args = append(cmd.Args, "--expect", name)
			}
			return cmd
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
		program := func() *exec.Cmd {
			return d.serve(name, "--presence-interval", d.presenceInterval.String(), "--erase-after", d.eraseAfter.String())
		}
		d.addService(name, storeURL, program, d.serviceReady)
	}
	d.addOutsideServices(storeURL)
	return nil
}

func (d *dev) addService(name, storeURL string, program func() *exec.Cmd, ready func(ctx context.Context, addr string) error) {
	d.supervisor.Add(supervisor.Program{
		Name: name, Instances: d.replicas, Port: supervisor.FreePorts{}, ReadyTimeout: readyTimeout, Ready: ready,
		Command: func(instance int) *exec.Cmd {
			cmd := d.withFlags(program(), instance, "--gateway", d.urls.Gateway, "--partitions", strconv.Itoa(d.partitions))
			cmd.Env = append(cmd.Env, "CHIRPER_STORE="+storeURL) // Arguments are public, and this may hold a password.
			if name == mediaapi.Log {
				cmd.Env = append(cmd.Env, d.media.environment()...)
			}
			return cmd
		},
	})
}

func (d *dev) serve(args ...string) *exec.Cmd {
	return exec.Command(d.binary.Load().(string), append([]string{"serve"}, args...)...)
}

// withFlags adds to a command the flags that every child gets, and some more.
func (d *dev) withFlags(cmd *exec.Cmd, instance int, more ...string) *exec.Cmd {
	cmd.Args = slices.Concat(cmd.Args, []string{"--instance", strconv.Itoa(instance), "--listen-fd", "3", "--data", d.data}, more)
	cmd.Env = environmentWithoutFlags()
	return cmd
}

// serviceReady fails until requests reach the instance, unless there is no gateway to send any.
func (d *dev) serviceReady(ctx context.Context, addr string) error {
	listed, err := askReady(ctx, "http://"+addr)
	if err == nil && !listed && d.supervisor.Runs("gateway") {
		return errors.New("the gateway doesn't list it")
	}
	return err
}

// probes keep no connection, since one to the gateway's port may lead to a gateway that is leaving.
var probes = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func askReady(ctx context.Context, baseURL string) (listed bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+"/readyz", nil)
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
