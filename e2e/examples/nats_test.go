package examples_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/testing/tools"
)

func TestNATSRelay(t *testing.T) {
	address, published := startNATS(t)
	system, offsets := shared.On(t, "sqlite"), filepath.Join(t.TempDir(), "relay.offsets")
	relay, worker, token := build(t, "examples/nats", "./relay"), build(t, "examples/nats", "./worker"), system.Token(t, "streams")

	startRelay := func() *systemtest.Process {
		return systemtest.Spawn(t, command(token, relay, "-url", system.URL, "-nats", address, "-offsets", offsets))
	}
	startWorker := func() *systemtest.Process {
		p := systemtest.Spawn(t, exec.Command(worker, "-nats", address))
		await(t, p, "joined")
		return p
	}
	flows := func() {
		target := published() + 20
		testenv.Eventually(t, "more messages", func() bool { return published() >= target })
	}

	var workers []*systemtest.Process
	var running *systemtest.Process
	whileLiking(t, system, func() {
		running = startRelay()
		flows()
		workers = append(workers, startWorker(), startWorker())
		for range 3 {
			kill(t, running)
			running = startRelay()
			flows()
		}

		// A kill may miss the moment between publishing and storing the offsets. This can't.
		kill(t, running)
		if err := os.Remove(offsets); err != nil {
			t.Fatal(err)
		}
		running = startRelay()
		flows()

		await(t, workers[0], `"offset"`)
		kill(t, workers[0])
		workers = append(workers, startWorker())
		flows()
	})

	logged := eventIDs(system.MustRun(t, "tail", "like", "--no-follow"))
	testenv.Eventually(t, "the workers have every event", func() bool {
		return slices.Equal(logged, slices.Compact(eventIDs(workers[0].Log()+workers[1].Log()+workers[2].Log())))
	})
	if got := published(); got != len(logged) {
		t.Errorf("JetStream has %d messages for %d events", got, len(logged))
	}
	// Only what the killed worker had in hand may come twice, and that is at most MaxAckPending.
	if handled := eventIDs(workers[0].Log() + workers[1].Log() + workers[2].Log()); len(handled) > len(logged)+64 || len(eventIDs(workers[1].Log())) == 0 {
		t.Errorf("the workers didn't share %d events: they handled %d", len(logged), len(handled))
	}

	t.Run("a restore", func(t *testing.T) {
		kill(t, running)
		dropLastIDs(t, offsets)
		f := newFork(t, system)
		running = startRelay()
		f.like(t, 2)
		testenv.Eventually(t, "the offsets of the likes that will be lost", func() bool {
			stored, _ := os.ReadFile(offsets)
			var at eventstore.Cursor
			return json.Unmarshal(stored, &at) == nil && at.Offsets[f.last.Partition] == f.last.Offset
		})
		kill(t, running)
		before := published()
		f.restore(t)
		f.like(t, 3)

		refuses(t, command(token, relay, "-url", system.URL, "-nats", address, "-offsets", offsets), "has diverged")
		if err := os.Remove(offsets); err != nil {
			t.Fatal(err)
		}
		startRelay()
		testenv.Eventually(t, "the workers have the events at reused offsets", func() bool {
			handled := eventIDs(workers[0].Log() + workers[1].Log() + workers[2].Log())
			return len(slices.Compact(handled)) == before+3
		})
		if got := published(); got != before+3 {
			t.Errorf("JetStream got %d messages for 3 new events", got-before)
		}
	})
}

// dropLastIDs leaves the file as the first release's relay wrote it.
func dropLastIDs(t *testing.T, file string) {
	var cursor eventstore.Cursor
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &cursor)
	}
	content, _ = json.Marshal(map[string]any{"epoch": cursor.Epoch, "offsets": cursor.Offsets})
	if err != nil || os.WriteFile(file, content, 0o600) != nil {
		t.Fatal("can't rewrite the offsets: ", err)
	}
}

// eventIDs returns the ids in some JSON lines, sorted.
func eventIDs(lines string) (ids []string) {
	for line := range strings.Lines(lines) {
		var e eventstore.Event
		if json.Unmarshal([]byte(line), &e) == nil {
			ids = append(ids, e.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// startNATS returns a server's address, and a function that asks it how many messages it stores.
func startNATS(t *testing.T) (address string, published func() int) {
	binary := tools.NATS.Need(t)[0]
	server := systemtest.Spawn(t, exec.Command(binary, "--jetstream", "--store_dir", t.TempDir(), "--addr", "127.0.0.1", "--port", "-1", "--http_port", "-1"))
	monitor := apitest.New("http://" + await(t, server, `http monitor on (\S+)\s`)[1])
	return await(t, server, `client connections on (\S+)\s`)[1], func() int {
		return apitest.Get[struct{ Messages int }](t, monitor, "/jsz").Messages
	}
}
