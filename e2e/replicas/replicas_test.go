// Package replicas_test runs two instances of each service under steady writes, on both stores.
package replicas_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

var (
	systems  = systemtest.Shared{Args: []string{"--no-seed", "--write-rate", "0", "--replicas", "2"}}
	services = []string{"friend", "chirp", "like", "activity"}
)

func TestMain(m *testing.M) { systems.Main(m) }

type System = systemtest.System

func wantNoFailures(t *testing.T, failed []apitest.Response) {
	t.Helper()
	if len(failed) > 0 {
		t.Errorf("%d requests failed: %v", len(failed), failed[:min(5, len(failed))])
	}
}

func TestRecyclingFailsNoRequest(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		traffic := system.Traffic(t)
		wren := apitest.New(system.URL).SignUp(t, testenv.Unique("wren_"))
		wren.Post(t, "hello")
		socket := wren.Dial(t, "/api/activity/"+wren.ID+"/live", nil)
		apitest.Next[apitest.Chirp](t, socket, 1)

		for _, service := range append(services, "gateway") {
			before := system.Instance(t, service, 1)
			system.MustRun(t, "recycle", service)
			if after := system.Instance(t, service, 1); after.PID == before.PID || after.State != "up" {
				t.Errorf("%+v was recycled into %+v", before, after)
			}
		}
		apitest.Rest[apitest.Chirp](t, socket, websocket.StatusGoingAway)
		wantNoFailures(t, system.Audit(t, traffic))
	})
}

// The survivor must also take over the dead one's consumers: a write in any partition reaches the feed.
func TestKillingOneInstanceFailsNoRequest(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		traffic := system.Traffic(t)
		for instance := range 2 {
			for _, service := range services {
				system.MustRun(t, "kill", fmt.Sprint(service, "/", instance+1))
			}
			traffic.Flow(t)
			traffic.Ease(func() { system.MustRun(t, "verify") })
			for _, service := range services {
				system.MustRun(t, "start", service)
			}
		}
		wantNoFailures(t, system.Audit(t, traffic))
	})
}

// freezeBetweenWrites leaves the other instance able to write. On SQLite the two share the file's lock.
func freezeBetweenWrites(t *testing.T, system *System, service string) {
	t.Cleanup(func() { system.MustRun(t, "thaw", service+"/1") })
	testenv.Eventually(t, service+" is frozen without the lock", func() bool {
		system.MustRun(t, "thaw", service+"/1")
		system.MustRun(t, "freeze", service+"/1")
		if system.Store != "sqlite" {
			return true
		}
		file, err := sql.Open("sqlite", filepath.Join(system.Data, service+".db")+"?_pragma=busy_timeout(500)")
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		_, err = file.ExecContext(t.Context(), "BEGIN IMMEDIATE; ROLLBACK")
		return err == nil
	})
}

// The frozen instances wake with requests, proposals and batches in hand that others have long since done.
func TestAFrozenInstanceCorruptsNothing(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		traffic := system.Traffic(t)
		for _, service := range services {
			freezeBetweenWrites(t, system, service)
		}
		longEnough := time.After(10 * time.Second) // for what they had in hand to time out
		traffic.Flow(t)
		traffic.Ease(func() { <-longEnough })
		traffic.Flow(t)
		for _, service := range services {
			system.MustRun(t, "thaw", service+"/1")
		}
		testenv.Eventually(t, "all are listed again", func() bool {
			status := apitest.New(system.URL).Do("GET", "/api/status", nil)
			return status.Status == http.StatusOK && !strings.Contains(string(status.Body), `"instances":1`)
		})
		wantNoFailures(t, system.Audit(t, traffic))
	})
}

func TestAChirpReachesSocketsOnEveryInstance(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		wren := apitest.New(system.URL).SignUp(t, testenv.Unique("wren_"))
		at := func(service string, instance int) apitest.User {
			return wren.At("http://" + system.Instance(t, service, instance).Addr)
		}
		wren.Post(t, "first")
		var sockets []*apitest.Socket
		for instance := 1; instance <= 2; instance++ {
			sockets = append(sockets,
				at("chirp", instance).Dial(t, "/api/chirpstream/live", apitest.JSON{"userIds": []string{wren.ID}}),
				at("activity", instance).Dial(t, "/api/activity/"+wren.ID+"/live", nil))
		}
		for i, message := range []string{"first", "through one", "through the other"} {
			if i > 0 {
				at("chirp", i).Post(t, message)
			}
			for _, socket := range sockets {
				if got := apitest.Next[apitest.Chirp](t, socket, 1)[0].Message; got != message {
					t.Errorf("got %q; want %q", got, message)
				}
			}
		}
	})
}
