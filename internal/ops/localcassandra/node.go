package localcassandra

import (
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
)

// A program is what runs a node: the path of Java, and the folder of Cassandra's jars.
type program struct{ java, jars string }

// A node is one member of a cluster. The templates see its exported fields.
type node struct {
	program
	dir string

	Options
	Ports
	Host  string
	Hosts []string // of all nodes
	Token string
}

func (n node) addr() string { return fmt.Sprintf("%s:%d", n.Host, n.Client) }

func (n node) logFile() string { return filepath.Join(n.dir, "system.log") }

// command runs the node. SIGTERM stops it cleanly.
func (n node) command() *exec.Cmd {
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

// Noise matches the lines in which Java 17 warns of Cassandra's security manager at every start. No
// option turns them off.
var Noise = regexp.MustCompile(`^WARNING: .*(terminally deprecated|SecurityManager)`)
