package deploy_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// TestComposeAsLocalProcesses runs each container's command with its environment. Only addresses and
// mounts are changed: HOST:PORT becomes a loopback port, and a volume becomes a folder.
func TestComposeAsLocalProcesses(t *testing.T) {
	containers := readProject(t)
	node := startStockCassandra(t, containers["cassandra"].Environment["JVM_EXTRA_OPTS"])
	delete(containers, "cassandra")

	network := newNetwork(t, containers)
	network.addrs["cassandra:9042"] = node.Addr()
	processes := map[string]*systemtest.Process{}
	for name, c := range containers {
		processes[name] = systemtest.Spawn(t, network.command(name, c, c.Command...))
	}
	for name, c := range containers {
		check := apitest.New(network.localize(name, c, c.Healthcheck.Test[len(c.Healthcheck.Test)-1]))
		testenv.Eventually(t, name+" to be healthy", func() bool { return check.Do("GET", "", nil).Status == http.StatusOK })
	}

	// The operator's commands are those of docs/deploying.md, run in the gateway's container.
	inGateway := func(args ...string) string {
		t.Helper()
		output, err := systemtest.Output(network.command("gateway", containers["gateway"], args...))
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return strings.TrimSpace(output)
	}
	url := "http://" + network.addrs["gateway:9000"]
	asOperator := []string{"--url", "http://gateway:9000", "--token", inGateway("token", "--scope", "operator")}
	testenv.Eventually(t, "the gateway to list two of each service", func() bool {
		var parts []systemtest.Instance
		_ = json.Unmarshal([]byte(inGateway(append([]string{"ps", "--json"}, asOperator...)...)), &parts)
		return len(slices.DeleteFunc(parts, func(p systemtest.Instance) bool { return p.Service == "gateway" || p.State != "up" })) == 14
	})

	auk, bunting := apitest.New(url).SignUp(t, "auk"), apitest.New(url).SignUp(t, "bunting")
	bunting.Follow(t, "auk")
	chirp := auk.Post(t, "hello from a deployment")
	picture := auk.Upload(t)
	for name, process := range processes {
		if strings.HasSuffix(name, "-1") {
			if err := process.Stop(); err != nil {
				t.Errorf("%s ended with %v", name, err)
			}
		}
	}
	bunting.Like(t, chirp)
	bunting.AwaitPicture(t, picture, http.StatusOK)
	testenv.Eventually(t, "the second instances to show the like", func() bool {
		feed := bunting.Feed(t)
		return len(feed) == 1 && feed[0].Likes == 1
	})
	testenv.Eventually(t, "the second instance of search to find the chirp", func() bool {
		return strings.Contains(string(bunting.Do("GET", "/api/search/chirps?q=deployment", nil).Body), chirp.UUID)
	})
	inGateway(append([]string{"verify"}, asOperator...)...)

	link, err := processes["console"].AwaitLog(`(http://\S+)/#token=(\S+)\s`)
	if err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the console to count its probes' requests and know a lag", func() bool {
		state := apitest.Get[struct {
			Samples []struct{ Requests, Lag map[string]float64 }
		}](t, apitest.New(link[1]).Bearer(link[2]), "/api/console/state")
		last := state.Samples[len(state.Samples)-1]
		_, known := last.Lag["chirp/like-counts"]
		return known && last.Requests["presence"] > 0
	})
}

// startStockCassandra starts a node that has the defaults of Cassandra's image where they matter,
// and checks that the options of the Compose file override them.
func startStockCassandra(t *testing.T, jvmOptions string) *localcassandra.Cluster {
	node, dir := prepareNode(t, localcassandra.Options{Disposable: true})
	yaml := filepath.Join(dir, "cassandra.yaml")
	ours, err := os.ReadFile(yaml)
	if err != nil {
		t.Fatal(err)
	}
	stock := regexp.MustCompile(`(?m)^(commitlog_sync|paxos_variant|\w+_warn_threshold):.*$`).ReplaceAllString(string(ours), "")
	if err := os.WriteFile(yaml, []byte(stock+"commitlog_sync: periodic\ncommitlog_sync_period: 10000ms\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JDK_JAVA_OPTIONS", jvmOptions)
	launch(t, node)

	session, err := gocql.NewCluster(node.Addr()).CreateSession()
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for setting, want := range map[string]string{"commitlog_sync": "batch", "paxos_variant": "v2"} {
		var got string
		if err := session.Query("SELECT value FROM system_views.settings WHERE name = ?", setting).Scan(&got); got != want {
			t.Errorf("%s is %q (%v), want %s", setting, got, err, want)
		}
	}
	return node
}
