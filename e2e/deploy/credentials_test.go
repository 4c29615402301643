package deploy_test

import (
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func prepareNode(t *testing.T, options localcassandra.Options) (node *localcassandra.Cluster, dir string) {
	testenv.CassandraURL(t) // Where tests have a Cassandra, they have the tools to start another.
	dir = t.TempDir()
	node, err := localcassandra.PrepareCluster(t.Context(), dir, 1, options, func(step string) { t.Log(step) })
	if err != nil {
		t.Fatal(err)
	}
	return node, dir
}

func launch(t *testing.T, node *localcassandra.Cluster) {
	if err := node.Launch(t.Context(), func(step string) { t.Log(step) }); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(node.Stop)
}

func TestAClusterThatWantsAPassword(t *testing.T) {
	node, dir := prepareNode(t, localcassandra.Options{Passwords: true, Disposable: true})
	server, client := offerTLS(t, dir)
	configure(t, dir, "write_consistency_levels_disallowed: [QUORUM]\n") // A URL with dc uses LOCAL_QUORUM.
	launch(t, node)

	const password = "p@ss/w:rd?#% sesame" // It has all that a URL must escape.
	cluster := gocql.NewCluster(node.Addr())
	cluster.Authenticator = gocql.PasswordAuthenticator{Username: localcassandra.DefaultAccount, Password: localcassandra.DefaultAccount}
	session, err := cluster.CreateSession()
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if err := session.Query("CREATE ROLE chirper WITH LOGIN = true AND PASSWORD = '" + password + "'").Exec(); err != nil {
		t.Fatal(err)
	}
	store := func(user *url.Userinfo) string {
		return (&url.URL{Scheme: "cassandra", User: user, Host: strings.Replace(node.Addr(), "127.0.0.1", "localhost", 1), Path: "/chirper"}).String()
	}

	t.Run("the right password works over TLS, and shows nowhere", func(t *testing.T) {
		options := url.Values{"tls": {"true"}, "ca": {server.certificate}, "cert": {client.certificate}, "key": {client.key}, "dc": {"datacenter1"}}
		system := systemtest.Start(t, "--no-seed", "--store", store(url.UserPassword("chirper", password))+"?"+options.Encode())
		apitest.New(system.URL).SignUp(t, "auk").Post(t, "signed in twice over")

		clients, err := session.Query("SELECT username, ssl_enabled FROM system_views.clients").Iter().SliceMap()
		clients = slices.DeleteFunc(clients, func(client map[string]any) bool { return client["username"] != "chirper" })
		if len(clients) == 0 || slices.ContainsFunc(clients, func(client map[string]any) bool { return client["ssl_enabled"] != true }) {
			t.Errorf("the node lists the clients %v (%v), want all on TLS", clients, err)
		}

		arguments, err := exec.Command("ps", "-ww", "-o", "args=", "-p", strconv.Itoa(system.Instance(t, "friend", 1).PID)).Output()
		if err != nil {
			t.Fatal(err)
		}
		if shown := system.Log() + string(arguments); strings.Contains(shown, "sesame") {
			t.Errorf("the password shows in\n%s", shown)
		}
	})

	t.Run("each TLS failure is named, and is not tried again", func(t *testing.T) {
		byName := store(url.UserPassword("chirper", password)) + "?tls=true&dc=datacenter1"
		byAddress := strings.Replace(byName, "localhost", "127.0.0.1", 1)
		ca, cert := "&ca="+server.certificate, "&cert="+client.both
		for storeURL, want := range map[string]string{
			byName + ca + cert: "<nil>",
			byAddress + ca + cert + "&server_name=localhost": "<nil>",
			byAddress + ca + cert:                            "as server_name",
			byName + ca + cert + "&server_name=elsewhere":    "valid for localhost, not elsewhere",
			byName + "&ca=" + client.certificate + cert:      "unknown authority",
			byName + ca: "remote error: tls:",
			byName + ca + "&cert=" + client.certificate: "can't read cert and key",
			byName + "&ca=missing.pem" + cert:           "missing.pem",
		} {
			config, err := cassandra.ParseURL(storeURL)
			if err != nil {
				t.Fatal(err)
			}
			testenv.Eventually(t, "a lasting result", func() bool { // A node that hangs up may cut off its own reason.
				_, err = cassandra.Names(t.Context(), config)
				return !errors.Is(err, eventstore.ErrUnavailable)
			})
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s: got %v; want %q", storeURL, err, want)
			}
		}
	})

	t.Run("a guardrail's refusal is told from an outage", func(t *testing.T) {
		guarded := testenv.Cassandra(store(url.UserPassword("chirper", password)))(t, "friend")
		_, appendErr := guarded.Append(t.Context(), eventstore.Slot{Log: "none", Number: 1}, []byte("{}"))
		putErr := guarded.Put(t.Context(), eventstore.TableID{Name: "offsets"}, []eventstore.Row{{Key: "none", Value: []byte("{}"), Version: 1}})
		for _, err := range []error{appendErr, putErr} {
			if !errors.Is(err, eventstore.ErrUnwritable) || !strings.Contains(fmt.Sprint(err), "write_consistency_levels") {
				t.Errorf("the error is %v", err)
			}
		}
	})

	for name, user := range map[string]*url.Userinfo{"a wrong password": url.UserPassword("chirper", "not sesame"), "none": nil} {
		t.Run(name+" is refused clearly", func(t *testing.T) {
			log, err := systemtest.Output(systemtest.Command("dev", "--addr", "127.0.0.1:0", "--data", t.TempDir(), "--store", store(user)))
			failure, ok := errors.AsType[*systemtest.Failure](err)
			if !ok || strings.Count(failure.Stderr, "\n") != 1 || !strings.Contains(failure.Stderr, "password") {
				t.Fatalf("dev ended with %v, want one line about the password\n%s", err, log)
			}
			if shown := log + failure.Stderr; strings.Contains(shown, "sesame") {
				t.Errorf("the password shows in\n%s", shown)
			}
		})
	}
}
