package formats_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// This file reads the places where erased text might be left. Each function returns their contents, by name.

var erasedLogs = []string{"friend", "chirp", "like", "activity", "media"}

func files(t *testing.T, system *systemtest.System) map[string]string {
	places := map[string]string{}
	check(t, filepath.WalkDir(system.Data, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		places[path] = string(content)
		return err
	}))
	return places
}

func connect(t *testing.T) *gocql.Session {
	cluster := gocql.NewCluster(testenv.CassandraNode(t))
	cluster.ProtoVersion, cluster.DisableInitialHostLookup, cluster.Timeout, cluster.ConnectTimeout = 4, true, testenv.Patience, testenv.Patience
	session, err := cluster.CreateSession()
	check(t, err)
	t.Cleanup(session.Close)
	return session
}

// cassandraRows reads every table of a store, with none of the driver's code.
func cassandraRows(t *testing.T, store string) map[string]string {
	places, session := map[string]string{}, connect(t)
	tables := session.Query(`SELECT keyspace_name, table_name FROM system_schema.tables`).Iter()
	for keyspace, table := "", ""; tables.Scan(&keyspace, &table); {
		if strings.HasPrefix(keyspace, filepath.Base(store)+"_") {
			rows, err := session.Query(`SELECT * FROM ` + keyspace + `.` + table).Iter().SliceMap()
			check(t, err)
			places[keyspace+"."+table] = fmt.Sprint(rows)
		}
	}
	check(t, tables.Close())
	return places
}

// streams returns all events, by id.
func streams(t *testing.T, system *systemtest.System) map[string]eventstore.Event {
	events := map[string]eventstore.Event{}
	for _, log := range erasedLogs {
		for line := range strings.Lines(system.MustRun(t, "tail", log, "--no-follow")) {
			var e eventstore.Event
			check(t, json.Unmarshal([]byte(line), &e))
			events[e.ID] = e
		}
	}
	return events
}

// outputs are what an operator can get.
func outputs(t *testing.T, system *systemtest.System, events map[string]eventstore.Event) map[string]string {
	places := map[string]string{"the export": system.MustRun(t, "export"), "the processes' log": system.Log(), "the consumers": system.MustRun(t, "consumers", "--json")}
	operator := apitest.New(system.URL).Bearer(system.Token(t, "operator"))
	for id, e := range events {
		places["the event "+id] = string(e.Data)
		if parts := strings.Split(e.Traceparent, "-"); e.Erased && len(parts) > 1 {
			places["the trace of "+id] = string(operator.Retry(t, "GET", "/api/operator/traces/"+parts[1], nil).Want(t, http.StatusOK).Body)
		}
		if log := map[string]string{"UserCreated": "friend", "ChirpPosted": "chirp"}[e.Type]; log != "" {
			path := fmt.Sprintf("/api/operator/logs/%s/state?offset=%d&key=%s", log, e.Offset, url.QueryEscape(e.Key))
			places[path] = string(operator.Retry(t, "GET", path, nil).Want(t, http.StatusOK).Body)
		}
	}
	return places
}

// responses are what another user can get.
func responses(t *testing.T, system *systemtest.System, reader *person, erased []*person) map[string]string {
	paths := []string{
		"/api/users/" + reader.id, "/api/activity/" + reader.id + "/feed?include=reposts", "/api/activity/" + reader.id + "/notifications",
		reader.chirp.Path() + "/replies", "/api/search/chirps?q=robin", "/api/search/trending",
	}
	for _, log := range erasedLogs {
		paths = append(paths, "/api/archive/"+log+"/"+reader.id)
	}
	for _, p := range erased {
		paths = append(paths, "/api/users/"+p.id, "/api/chirps/"+p.id, "/api/search/users?q="+p.id)
		if p.chirp.UUID != "" {
			paths = append(paths, p.chirp.Path(), p.chirp.Path()+"/thread")
		}
	}
	places, user := map[string]string{}, reader.signIn(t, system.URL)
	for _, path := range paths {
		places[path] = string(user.Retry(t, "GET", path, nil).Body)
	}
	return places
}
