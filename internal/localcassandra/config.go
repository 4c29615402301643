package localcassandra

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"text/template"
)

//go:embed files/cassandra.yaml files/jvm.options files/logback.xml
var configFiles embed.FS

var configTemplates = template.Must(template.ParseFS(configFiles, "files/*"))

// Options are for tests. The zero value is the node that "chirper dev" runs.
type Options struct {
	// Passwords makes clients sign in. The one account is Cassandra's default, DefaultAccount.
	Passwords bool
	// Disposable makes creating tables quick. The node must not be started again after a crash.
	Disposable bool
}

// DefaultAccount is both the name and the password of the account that a new node has.
const DefaultAccount = "cassandra"

// config is what the templates see.
type config struct {
	Options
	ClientPort, StoragePort int
}

func writeConfig(dir string, options Options) (config, error) {
	ports, err := freePorts(2)
	if err != nil {
		return config{}, err
	}
	c := config{Options: options, ClientPort: ports[0], StoragePort: ports[1]}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return config{}, err
	}
	for _, file := range configTemplates.Templates() {
		var content bytes.Buffer
		if err := file.Execute(&content, c); err != nil {
			return config{}, err
		}
		if err := os.WriteFile(filepath.Join(dir, file.Name()), content.Bytes(), 0o600); err != nil {
			return config{}, err
		}
	}
	return c, nil
}

// freePorts picks below the range that the kernel hands out, because the ports must stay free for
// the seconds that the node takes to start, and for as long as it is down.
func freePorts(count int) ([]int, error) {
	const first, span = 20000, 12000
	var ports []int
	for _, n := range rand.Perm(span) {
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", first+n))
		if err != nil {
			continue
		}
		_ = listener.Close()
		if ports = append(ports, first+n); len(ports) == count {
			return ports, nil
		}
	}
	return nil, errors.New("found no free port for Cassandra on 127.0.0.1")
}
