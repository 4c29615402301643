package localcassandra

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// portsFile holds the ports of a cluster of three. Nodes remember each other by host and port, so
// these can't be picked anew at each start as a lone node's are.
const portsFile = "ports"

// Ports are the same on every node: one for CQL, and one on which nodes talk to each other.
type Ports struct{ Client, Storage int }

func portsFor(dir string, hosts []string) (Ports, error) {
	if len(hosts) == 1 {
		return freePorts(hosts)
	}
	var p Ports
	file := filepath.Join(dir, portsFile)
	stored, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		if p, err = freePorts(hosts); err != nil {
			return p, err
		}
		return p, os.WriteFile(file, fmt.Appendln(nil, p.Client, p.Storage), 0o600)
	}
	if err != nil {
		return p, err
	}
	if _, err := fmt.Sscan(string(stored), &p.Client, &p.Storage); err != nil {
		return p, fmt.Errorf("%s must hold native_transport_port and storage_port of 1/cassandra.yaml beside it: %w", file, err)
	}
	if err = p.tryOn(hosts); errors.Is(err, syscall.EADDRINUSE) {
		err = fmt.Errorf("the nodes in %s need the ports that they had before: stop what uses them: %w", dir, err)
	}
	return p, err
}

// freePorts picks below the range that the kernel hands out, because the ports must stay free for
// the seconds that a node takes to start, and for as long as it is down.
func freePorts(hosts []string) (Ports, error) {
	const first, pairs = 20000, 6000
	for _, n := range rand.Perm(pairs) {
		p := Ports{Client: first + 2*n, Storage: first + 2*n + 1}
		if err := p.tryOn(hosts); !errors.Is(err, syscall.EADDRINUSE) {
			return p, err
		}
	}
	return Ports{}, errors.New("found no free ports for Cassandra")
}

// tryOn succeeds if nodes could listen on these ports.
func (p Ports) tryOn(hosts []string) error {
	for _, host := range hosts {
		for _, port := range []int{p.Client, p.Storage} {
			listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
			if err != nil {
				return explainListen(err)
			}
			_ = listener.Close()
		}
	}
	return nil
}

// explainListen is for macOS, where only 127.0.0.1 exists until others are added.
func explainListen(err error) error {
	if errors.Is(err, syscall.EADDRNOTAVAIL) {
		return fmt.Errorf(`three Cassandra nodes need the addresses 127.0.0.1 to 127.0.0.3: on macOS, run `+
			`"sudo ifconfig lo0 alias 127.0.0.2 up" and the same for 127.0.0.3: %w`, err)
	}
	return err
}
