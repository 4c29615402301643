// Package cluster_test freezes and kills the nodes of a three-node Cassandra cluster, under steady writes.
package cluster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// Starting a node is slow, so each step goes on from where the last left the cluster.
func TestGuaranteeDurableWhenCassandraIsKilled(t *testing.T) {
	testenv.CassandraNode(t) // Where tests have a Cassandra, they have the tools to start another.
	system := systemtest.Start(t, "--no-seed", "--write-rate", "0", "--store", "cassandra", "--cassandra-nodes", "3")
	for number := 1; number <= 3; number++ {
		if node := system.Instance(t, "cassandra", number); node.State != "up" || !strings.HasPrefix(node.Addr, fmt.Sprintf("127.0.0.%d:", number)) {
			t.Fatalf("ps lists %+v", node)
		}
	}
	_ = t.Run("one node frozen or dead fails no request", func(t *testing.T) { loseOneNode(t, system) }) &&
		t.Run("two dead refuse writes and lose none", func(t *testing.T) { loseTheOthers(t, system) }) &&
		t.Run("what a dead node missed stays gone after a truncation", func(t *testing.T) { truncateAfterAnOutage(t, system) })
}

// loseOneNode freezes each node in turn, which is sure to hit every service's coordinator. It leaves
// the first node dead.
func loseOneNode(t *testing.T, system *systemtest.System) {
	traffic := system.Traffic(t)
	for _, node := range []string{"cassandra/1", "cassandra/2", "cassandra/3"} {
		system.MustRun(t, "freeze", node)
		traffic.Flow(t)
		if node == "cassandra/3" {
			system.MustRun(t, "recycle", "friend")
			anyone := apitest.New(system.URL)
			anyone.SignIn(t, anyone.SignUp(t, "wren").ID, apitest.Password)
		}
		system.MustRun(t, "start", node)
	}
	system.MustRun(t, "kill", "cassandra/1")
	if failed := system.Audit(t, traffic); len(failed) > 0 {
		t.Errorf("%d requests failed, and the first is %v", len(failed), failed[0])
	}
}

// loseTheOthers kills the second node under load, and later the third. Only the first two come back,
// so the last writes to be acknowledged can come from nowhere but the second one's commit log.
//
// The like service starts while the database is away, and the others must need no restart.
func loseTheOthers(t *testing.T, system *systemtest.System) {
	finch := apitest.New(system.URL).SignUp(t, "finch")
	traffic, before := system.Traffic(t), system.Instances(t)
	system.MustRun(t, "kill", "cassandra/2")

	chirp := apitest.New("http://" + system.Instance(t, "chirp", 1).Addr)
	testenv.Eventually(t, "the service says why it is not ready", func() bool {
		answer := chirp.Do("GET", "/readyz", nil)
		return answer.Status == 503 && strings.Contains(string(answer.Body), "Cassandra is unavailable")
	})
	chirp.Do("GET", "/healthz", nil).Want(t, 200)
	finch.Do("POST", "/api/chirps/finch", apitest.JSON{"message": "refused"}).WantProblem(t, 503, "unavailable")

	system.MustRun(t, "kill", "cassandra/3")
	system.MustRun(t, "kill", "like")
	starting := systemtest.Spawn(t, system.Command("start", "like"))
	if _, err := system.AwaitLog(`like +.*waiting for the database`); err != nil {
		t.Fatal(err)
	}
	_ = starting.Stop()

	systemtest.Spawn(t, system.Command("start", "cassandra/1"))
	traffic.Ease(func() {
		for _, part := range []string{"cassandra/2", "cassandra/1", "like"} {
			system.MustRun(t, "start", part)
		}
	})
	for _, failure := range system.Audit(t, traffic) {
		if failure.Status != 503 {
			t.Fatal(failure)
		}
	}
	for i, part := range system.Instances(t) {
		if part.Service != "cassandra" && part.Service != "like" && part.PID != before[i].PID {
			t.Errorf("%+v became %+v", before[i], part)
		}
	}
}

func TestAWrongNumberOfNodesIsRefused(t *testing.T) {
	testenv.Slow(t)
	for flags, want := range map[string]string{
		"--store cassandra --cassandra-nodes 2":  "must be 1 or 3, not 2",
		"--store cassandra --cassandra-nodes -1": "must be 1 or 3, not -1",
		"--cassandra-nodes 3":                    "add --store cassandra",
	} {
		for _, command := range []string{"dev --addr 127.0.0.1:0", "import"} {
			args := append(strings.Fields(command+" "+flags), "--data", t.TempDir())
			if _, err := systemtest.Output(systemtest.Command(args...)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s %s gave %v; want %q", command, flags, err, want)
			}
		}
	}
}
