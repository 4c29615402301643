package localcassandra

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func configured(t *testing.T, dir string, nodes int) *Cluster {
	t.Helper()
	cluster, err := configure(program{}, dir, nodes, Options{})
	if errors.Is(err, syscall.EADDRNOTAVAIL) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func TestAFolderKeepsItsNumberOfNodes(t *testing.T) {
	empty, one, three := t.TempDir(), t.TempDir(), t.TempDir()
	configured(t, three, 3)
	if err := os.Mkdir(filepath.Join(one, "data"), 0o700); err != nil { // as a node does when it starts
		t.Fatal(err)
	}
	for _, c := range []struct {
		dir         string
		asked, want int // A want of 0 is a refusal.
	}{
		{empty, 0, 1}, {empty, 3, 3},
		{one, 0, 1}, {one, 1, 1}, {one, 3, 0},
		{three, 0, 3}, {three, 3, 3}, {three, 1, 0},
	} {
		if got, err := nodesFor(c.dir, c.asked); got != c.want || c.want == 0 && !strings.Contains(err.Error(), "was made with --cassandra-nodes") {
			t.Errorf("%+v: got %d (%v)", c, got, err)
		}
	}
}

func TestThreeNodesKeepTheirPorts(t *testing.T) {
	dir := t.TempDir()
	first := configured(t, dir, 3)
	if again := configured(t, dir, 3); again.URL() != first.URL() || again.nodes[2].Storage != first.nodes[2].Storage {
		t.Errorf("%+v became %+v", first.nodes, again.nodes)
	}

	taken, err := net.Listen("tcp", first.nodes[2].addr())
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	if _, err := configure(program{}, dir, 3, Options{}); err == nil || !strings.Contains(err.Error(), taken.Addr().String()) {
		t.Errorf("with a port taken, the error is %v", err)
	}
}

func TestAMissingLoopbackAddressSaysHowToAddIt(t *testing.T) {
	missing := &net.OpError{Op: "listen", Err: os.NewSyscallError("bind", syscall.EADDRNOTAVAIL)}
	if err := explainListen(missing); !strings.Contains(err.Error(), "ifconfig lo0 alias 127.0.0.2") {
		t.Errorf("the error is %v", err)
	}
}
