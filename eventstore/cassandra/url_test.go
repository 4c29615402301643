package cassandra

import (
	"slices"
	"strings"
	"testing"

	"github.com/gocql/gocql"
)

func TestParseURL(t *testing.T) {
	c, err := ParseURL(" Cassandra://ops:p%40ss%2Fword@one:9142,two,[::1]/Chirper/?replication=3&DC=eu-1&tls=TRUE&ca=roots.pem\n")
	if err != nil {
		t.Fatal(err)
	}
	cluster := c.Cluster()
	if auth := cluster.Authenticator.(gocql.PasswordAuthenticator); auth.Username != "ops" || auth.Password != "p@ss/word" {
		t.Errorf("credentials: %+v", auth)
	}
	if !slices.Equal(cluster.Hosts, []string{"one", "two", "::1"}) || cluster.Port != 9142 || c.prefix != "chirper" {
		t.Errorf("hosts %q, port %d, prefix %q", cluster.Hosts, cluster.Port, c.prefix)
	}
	if cluster.Consistency != gocql.LocalQuorum || cluster.SerialConsistency != gocql.LocalSerial ||
		c.replicationMap() != `{'class': 'NetworkTopologyStrategy', 'eu-1': 3}` {
		t.Errorf("%v, %v, %s", cluster.Consistency, cluster.SerialConsistency, c.replicationMap())
	}
	if tls := cluster.SslOpts; tls == nil || !tls.EnableHostVerification || tls.CaPath != "roots.pem" {
		t.Errorf("TLS: %+v", tls)
	}
}

func TestBadURLsNameTheCauseAndNeverThePassword(t *testing.T) {
	for storeURL, want := range map[string]string{
		"postgres://u:hunter2@host/db":                  "a Cassandra URL is",
		"cassandra://u:hunter2@host":                    "a Cassandra URL is",
		"cassandra://u:hunter2/x@host/ks":               "percent-encoded",
		"cassandra://u:hunter2%zz@host/ks":              "percent-encoded",
		"cassandra://u:hunter2@host,/ks":                "a Cassandra URL is",
		"cassandra://u:hunter2@host:port/ks":            "a Cassandra URL is",
		"cassandra://u:hunter2@a:1,b:2/ks":              "one port",
		"cassandra://u:hunter2@host:0/ks":               "from 1 to 65535",
		"cassandra://u:hunter2@host/ks?dc=a&DC=b":       "twice",
		"cassandra://u:hunter2@host/ks-1":               "keyspace prefix",
		"cassandra://u:hunter2@host/ks?replication=0":   "no value for replication",
		"cassandra://u:hunter2@host/ks?dc=a'b":          "no value for dc",
		"cassandra://u:hunter2@host/ks?tls=maybe":       "no value for tls",
		"cassandra://u:hunter2@host/ks?ca=roots.pem":    "needs tls=true",
		"cassandra://u:hunter2@host/ks?tls=1&key=k.pem": "needs cert",
		"cassandra://u:hunter2@host/ks?consistency=one": `no option "consistency"`,
	} {
		if _, err := ParseURL(storeURL); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v; want %q", storeURL, err, want)
		}
	}
}
