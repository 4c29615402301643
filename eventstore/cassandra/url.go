package cassandra

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gocql/gocql"
)

// A Config is a parsed store URL.
type Config struct {
	hosts       []string
	port        int
	user        *url.Userinfo
	prefix      string
	replication int
	dc          string
	tls         bool
	ca          string
	cert, key   string
	serverName  string
}

const connectTimeout = 5 * time.Second

var (
	// The URL is taken apart here because net/url knows no lists of hosts.
	urlParts   = regexp.MustCompile(`^(?i:cassandra)://([^/?]*@)?([^/?@]+)(/[^@]*)$`)
	identifier = regexp.MustCompile(`^[a-z][a-z0-9_]{0,31}$`)
	dcName     = regexp.MustCompile(`^[\w.-]*$`)

	// No error repeats the URL, which may hold a password.
	errForm = errors.New("a Cassandra URL is cassandra://[user:password@]host[:port][,host…]/keyspace_prefix[?replication=3&dc=…&tls=true&ca=FILE], with special characters of the password percent-encoded")
)

// ParseURL reads
//
//	cassandra://[user:password@]host[:port][,host…]/keyspace_prefix[?replication=3&dc=…&tls=true&ca=FILE]
//
// Replication, 1 by default, applies to keyspaces that don't exist yet. With dc, all replicas and all
// quorums are in that data centre. With tls, nodes are checked against the system's roots, or against ca,
// for a host of the URL or for server_name. The options cert and key name a client certificate's PEM files.
func ParseURL(storeURL string) (Config, error) {
	parts := urlParts.FindStringSubmatch(strings.TrimSpace(storeURL))
	if parts == nil {
		return Config{}, errForm
	}
	u, err := url.Parse("cassandra://" + parts[1] + "hosts" + parts[3])
	if err != nil {
		return Config{}, errForm
	}
	c := Config{user: u.User, prefix: strings.ToLower(strings.Trim(u.Path, "/")), replication: 1}
	if !identifier.MatchString(c.prefix) {
		return Config{}, errors.New("the keyspace prefix in a Cassandra URL is a letter and up to 31 letters, digits or underscores")
	}
	return c, cmp.Or(c.parseHosts(parts[2]), c.parseOptions(u.RawQuery))
}

func (c *Config) parseHosts(list string) error {
	for entry := range strings.SplitSeq(list, ",") {
		u := url.URL{Host: strings.TrimSpace(entry)}
		if u.Hostname() == "" || strings.Contains(u.Hostname(), ":") && net.ParseIP(u.Hostname()) == nil {
			return errForm
		}
		c.hosts = append(c.hosts, u.Hostname())
		if u.Port() == "" {
			continue
		}
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 || c.port != 0 && c.port != int(port) {
			return errors.New("all hosts in a Cassandra URL share one port, from 1 to 65535")
		}
		c.port = int(port)
	}
	return nil
}

func (c *Config) parseOptions(query string) error {
	options, err := url.ParseQuery(query)
	if err != nil {
		return errForm
	}
	seen := map[string]bool{}
	for name, values := range options {
		if len(values) > 1 || seen[strings.ToLower(name)] {
			return fmt.Errorf("a Cassandra URL has the option %q twice", name)
		}
		seen[strings.ToLower(name)] = true
		value, valid := values[0], true
		switch strings.ToLower(name) {
		case "replication":
			c.replication, err = strconv.Atoi(value)
			valid = c.replication > 0
		case "dc":
			c.dc, valid = value, dcName.MatchString(value)
		case "tls":
			c.tls, err = strconv.ParseBool(strings.ToLower(value))
		case "ca":
			c.ca = value
		case "cert":
			c.cert = value
		case "key":
			c.key = value
		case "server_name":
			c.serverName = strings.TrimSpace(value)
		default:
			return fmt.Errorf("a Cassandra URL has no option %q: there are replication, dc, tls, ca, cert, key and server_name", name)
		}
		if err != nil || !valid {
			return fmt.Errorf("%q is no value for %s in a Cassandra URL", value, name)
		}
	}
	if c.ca+c.cert+c.key+c.serverName != "" && !c.tls {
		return errors.New("each of ca, cert, key and server_name in a Cassandra URL needs tls=true")
	}
	if c.key != "" && c.cert == "" {
		return errors.New("key in a Cassandra URL needs cert")
	}
	c.key = cmp.Or(c.key, c.cert) // One file may hold both.
	return nil
}

// Keyspace returns the name of the keyspace that [Open] uses for a name.
func (c Config) Keyspace(name string) string { return c.prefix + "_" + name }

// Cluster returns the driver's settings, for a program that has statements of its own to run.
func (c Config) Cluster() *gocql.ClusterConfig {
	cluster := gocql.NewCluster(c.hosts...)
	cluster.Port = cmp.Or(c.port, cluster.Port)
	cluster.ProtoVersion = 4 // An unknown outcome of Paxos then arrives as a write timeout.
	cluster.Consistency, cluster.SerialConsistency = gocql.Quorum, gocql.Serial
	cluster.ConnectTimeout = connectTimeout
	cluster.Dialer = &net.Dialer{Timeout: cluster.ConnectTimeout}
	cluster.ReconnectInterval = time.Second
	cluster.ReconnectionPolicy = &gocql.ConstantReconnectionPolicy{MaxRetries: 1} // One node's tries hold up the others'.
	cluster.NumConns = 1
	cluster.WriteCoalesceWaitTime = 0 // Statements are few and large, and a commit waits for each.
	cluster.Logger = driverLog
	// The driver sees for itself which nodes it can reach, and a node that has just woken up is no judge of the others.
	cluster.Events.DisableNodeStatusEvents, cluster.Events.DisableSchemaEvents = true, true
	cluster.MaxWaitSchemaAgreement = 0 // While a node is down they never all agree. See awaitSpread.
	if c.dc != "" {
		cluster.Consistency, cluster.SerialConsistency = gocql.LocalQuorum, gocql.LocalSerial
	}
	if c.user != nil {
		password, _ := c.user.Password()
		cluster.Authenticator = gocql.PasswordAuthenticator{Username: c.user.Username(), Password: password}
	}
	if c.tls {
		cluster.SslOpts = &gocql.SslOptions{
			Config: &tls.Config{MinVersion: tls.VersionTLS12, ServerName: c.serverName},
			CaPath: c.ca, CertPath: c.cert, KeyPath: c.key, EnableHostVerification: true,
		}
	}
	return cluster
}

func (c Config) replicationMap() string {
	if c.dc != "" {
		return fmt.Sprintf(`{'class': 'NetworkTopologyStrategy', '%s': %d}`, c.dc, c.replication)
	}
	return fmt.Sprintf(`{'class': 'SimpleStrategy', 'replication_factor': %d}`, c.replication)
}
