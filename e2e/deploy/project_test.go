// Package deploy_test checks what can be checked of a deployment without a Docker engine.
package deploy_test

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/tools"
)

// A container is a service of docker-compose.yml, as Compose itself understands it.
type container struct {
	Command     []string
	Environment map[string]string
	Healthcheck struct{ Test []string }
	Volumes     []struct{ Source, Target string }
	Ports       []struct {
		HostIP string `json:"host_ip"`
	}
}

// readProject has Compose validate the file and resolve its anchors.
func readProject(t *testing.T) map[string]container {
	compose := tools.Compose.Need(t)
	var complaints strings.Builder
	config := exec.Command(compose[0], append(compose[1:], "--file", "../../docker-compose.yml", "config", "--format", "json")...)
	config.Stderr = &complaints
	output, err := config.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("compose config: %v\n%s", err, &complaints)
	}
	var project struct{ Services map[string]container }
	if err := json.Unmarshal(output, &project); err != nil {
		t.Fatal(err)
	}
	return project.Services
}

func TestComposePublishesOnlyTheGatewayAndTheConsoleAndOnlyOnLoopback(t *testing.T) {
	var published []string
	for name, c := range readProject(t) {
		for _, port := range c.Ports {
			published = append(published, name+" on "+port.HostIP)
		}
	}
	if slices.Sort(published); !slices.Equal(published, []string{"console on 127.0.0.1", "gateway on 127.0.0.1"}) {
		t.Errorf("the published ports are %q", published)
	}
}

func TestNoHealthCheckUsesAProxy(t *testing.T) {
	for name, c := range readProject(t) {
		if check := strings.Join(c.Healthcheck.Test, " "); strings.Contains(check, "wget") && !strings.Contains(check, " -Y off ") {
			t.Errorf("%s's check obeys http_proxy: %s", name, check)
		}
	}
}
