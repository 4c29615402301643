// Package localcassandra runs a real Apache Cassandra node on this machine, without Docker. Apache
// publishes the server as a Maven artifact, so Java 17 and Maven are all that it takes.
//
// Start runs a node until Stop. A caller that manages the process by itself uses Prepare, then
// Command and Ping.
package localcassandra

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gocql/gocql"
)

// A Node is a configured Cassandra node. It listens on loopback only, on ports that are picked
// freely and then stay the same however often it is started.
type Node struct {
	java, jars, dir string
	config          config
	stop            func()
}

// Prepare finds Java, fetches Cassandra if need be, and configures a node that keeps its data in
// dir. It tells progress about slow steps.
func Prepare(ctx context.Context, dir string, options Options, progress func(string)) (*Node, error) {
	var n Node
	var err error
	if n.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if n.java, err = findJava(ctx, javaPlaces); err != nil {
		return nil, err
	}
	if n.jars, err = fetch(ctx, progress); err != nil {
		return nil, err
	}
	if n.config, err = writeConfig(n.dir, options); err != nil {
		return nil, fmt.Errorf("configure Cassandra: %w", err)
	}
	return &n, nil
}

// Addr is the host and port on which the node speaks CQL.
func (n *Node) Addr() string { return fmt.Sprintf("127.0.0.1:%d", n.config.ClientPort) }

// URL names the node as a store.
func (n *Node) URL() string { return "cassandra://" + n.Addr() + "/chirper" }

// LogFile is the path of the node's full log. Its output holds only the errors.
func (n *Node) LogFile() string { return filepath.Join(n.dir, "system.log") }

// Command returns a command that runs the node. SIGTERM stops it cleanly.
func (n *Node) Command() *exec.Cmd {
	yaml := url.URL{Scheme: "file", Path: filepath.Join(n.dir, "cassandra.yaml")}
	cmd := exec.Command(n.java, "@jvm.options",
		"-javaagent:"+filepath.Join(n.jars, "jamm-0.4.0.jar"),
		"-Dcassandra.config="+yaml.String(),
		"-Dcassandra.storagedir="+n.dir,
		"-cp", filepath.Join(n.jars, "*"),
		"org.apache.cassandra.service.CassandraDaemon")
	cmd.Dir = n.dir
	return cmd
}

// Noise matches the lines in which Java 17 deplores Cassandra's security manager at every start. No
// option turns them off.
var Noise = regexp.MustCompile(`^WARNING: .*(terminally deprecated|SecurityManager)`)

// Ping succeeds if the node answers a query.
func (n *Node) Ping(ctx context.Context) error {
	cluster := gocql.NewCluster("127.0.0.1")
	cluster.Port = n.config.ClientPort
	cluster.ProtoVersion = 4
	cluster.NumConns = 1
	cluster.ConnectTimeout = 2 * time.Second
	cluster.Logger = log.New(io.Discard, "", 0)
	cluster.Authenticator = gocql.PasswordAuthenticator{Username: DefaultAccount, Password: DefaultAccount}
	session, err := cluster.CreateSession()
	if err != nil {
		return err
	}
	defer session.Close()
	return session.Query("SELECT release_version FROM system.local").WithContext(ctx).Exec()
}
