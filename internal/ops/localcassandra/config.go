package localcassandra

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"text/template"
)

//go:embed files/cassandra.yaml files/jvm.options files/logback.xml
var configFiles embed.FS

var configTemplates = template.Must(template.ParseFS(configFiles, "files/*"))

// Options are for tests. The zero value is what "chirper dev" runs.
type Options struct {
	// Passwords makes clients sign in. The one account is Cassandra's default, DefaultAccount.
	Passwords bool
	// Disposable makes creating tables quick. A node must not be started again after a crash.
	Disposable bool
}

// DefaultAccount is both the name and the password of the account that a new node has.
const DefaultAccount = "cassandra"

// Each node's host, and its token: they cut the ring in thirds.
var (
	hosts  = []string{"127.0.0.1", "127.0.0.2", "127.0.0.3"}
	tokens = []string{"0", "6148914691236517205", "-6148914691236517205"}
)

// CheckNodes refuses a number of nodes that no folder could have.
func CheckNodes(nodes int) error {
	if nodes != 0 && nodes != 1 && nodes != 3 {
		return fmt.Errorf("--cassandra-nodes must be 1 or 3, not %d", nodes)
	}
	return nil
}

// nodesFor returns how many nodes to run in dir. A lone node lives in dir itself, and three in dir/1
// to dir/3.
func nodesFor(dir string, asked int) (int, error) {
	if err := CheckNodes(asked); err != nil {
		return 0, err
	}
	has := 0
	switch {
	case exists(filepath.Join(dir, "data")):
		has = 1
	case exists(filepath.Join(dir, portsFile)):
		has = 3
	}
	if has != 0 && asked != 0 && asked != has {
		return 0, fmt.Errorf("%s was made with --cassandra-nodes %d, not %d: leave the flag out, or choose another folder with --data", dir, has, asked)
	}
	return cmp.Or(has, asked, 1), nil
}

func configure(p program, dir string, nodes int, options Options) (*Cluster, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ports, err := portsFor(dir, hosts[:nodes])
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir}
	for i := range nodes {
		n := node{program: p, dir: dir, Options: options, Ports: ports, Host: hosts[i], Hosts: hosts[:nodes], Token: tokens[i]}
		if nodes > 1 {
			n.dir = filepath.Join(dir, strconv.Itoa(i+1))
		}
		if err := n.writeConfig(); err != nil {
			return nil, fmt.Errorf("configure Cassandra: %w", err)
		}
		c.nodes = append(c.nodes, n)
	}
	return c, nil
}

func (n node) writeConfig() error {
	if err := os.MkdirAll(n.dir, 0o700); err != nil {
		return err
	}
	for _, file := range configTemplates.Templates() {
		var content bytes.Buffer
		if err := file.Execute(&content, n); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(n.dir, file.Name()), content.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}
