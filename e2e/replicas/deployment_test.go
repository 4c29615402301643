package replicas_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// A deployment is two gateways, each with a data folder of its own as if on its own machine, and services behind them.
type deployment struct {
	*System  // only for its commands
	t        *testing.T
	store    string
	gateways [2]gatewayProcess
	friends  [2]*systemtest.Process
}

type gatewayProcess struct {
	*systemtest.Process
	apitest.Client
	data string
}

func deploy(t *testing.T, store string, services ...string) *deployment {
	testenv.Slow(t)
	d := &deployment{System: &System{Data: t.TempDir()}, t: t, store: store}
	if store == "cassandra" {
		d.store = testenv.CassandraURL(t)
	}
	for i := range d.gateways {
		d.gateways[i] = gatewayProcess{Client: apitest.New("http://127.0.0.1:0"), data: t.TempDir()}
		d.startGateway(i)
	}
	for _, service := range services {
		d.serve(service, 1)
	}
	d.startFriends()
	d.awaitListed(services...)
	return d
}

func (d *deployment) serve(service string, instance int) *systemtest.Process {
	gateways := d.gateways[0].URL + "," + d.gateways[1].URL
	return systemtest.Spawn(d.t, d.Command("serve", service, "--gateway", gateways, "--store", d.store, "--instance", fmt.Sprint(instance)))
}

func (d *deployment) startGateway(i int) {
	g := &d.gateways[i]
	g.Process = systemtest.Spawn(d.t, systemtest.Command("serve", "gateway", "--write-rate", "0", "--addr", strings.TrimPrefix(g.URL, "http://"),
		"--data", g.data, "--secret-file", filepath.Join(d.Data, "secret")))
	match, err := g.AwaitLog(`ready\s+url=(\S+)\s`)
	if err != nil {
		d.t.Fatal(err)
	}
	g.URL = match[1]
}

func (d *deployment) startFriends() {
	for i := range d.friends {
		d.friends[i] = d.serve("friend", i+1)
	}
	d.awaitStatus(`"name":"friend","ready":true,"instances":2`)
}

func (d *deployment) killFriends() {
	for _, friend := range d.friends {
		_ = friend.End(syscall.SIGKILL) // The error is that it was killed.
	}
}

func (d *deployment) killGateway(i int) { _ = d.gateways[i].End(syscall.SIGKILL) }

func (d *deployment) awaitListed(services ...string) {
	for _, service := range services {
		d.awaitStatus(`"name":"` + service + `","ready":true`)
	}
}

// awaitStatus passes over a gateway that is down.
func (d *deployment) awaitStatus(part string) {
	for _, g := range d.gateways {
		testenv.Eventually(d.t, "the status has "+part, func() bool {
			status := g.Do(http.MethodGet, "/api/status", nil)
			return status.Status == 0 || strings.Contains(string(status.Body), part)
		})
	}
}
