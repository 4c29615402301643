package deploy_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/systemtest"
)

// A network stands in for Docker's host names and volumes.
type network struct {
	t       *testing.T
	addrs   map[string]string // from HOST:PORT to a loopback address
	volumes string
	proxy   string // the HTTP_PROXY that Docker sets in every container on many company machines
}

func newNetwork(t *testing.T, containers map[string]container) *network {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the proxy got %s %s", r.Method, r.URL.Path)
		w.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(proxy.Close)
	n := &network{t: t, addrs: map[string]string{}, volumes: t.TempDir(), proxy: proxy.URL}
	addrs := []string{"gateway:9100", "console:9001"}
	for name := range containers {
		addrs = append(addrs, name+":9000")
	}
	for _, addr := range addrs {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close() // Not before all are picked, or two could get the same port.
		n.addrs[addr] = listener.Addr().String()
	}
	return n
}

func (n *network) command(name string, c container, args ...string) *exec.Cmd {
	cmd := systemtest.Command()
	cmd.Env = append(cmd.Env, "HTTP_PROXY="+n.proxy, "NO_PROXY=", "no_proxy=")
	cmd.Dir = n.t.TempDir()
	for _, arg := range args {
		cmd.Args = append(cmd.Args, n.localize(name, c, arg))
	}
	for key, value := range c.Environment {
		cmd.Env = append(cmd.Env, key+"="+n.localize(name, c, value))
	}
	return cmd
}

var hostAndPort = regexp.MustCompile(`[\w.-]*:9(000|001|042|100)\b`)

// localize rewrites a value that the container with this name would see.
func (n *network) localize(name string, c container, value string) string {
	if strings.HasPrefix(value, "/") {
		for _, volume := range c.Volumes {
			if rest, within := strings.CutPrefix(value+"/", volume.Target+"/"); within {
				return filepath.Join(n.volumes, volume.Source, rest)
			}
		}
		n.t.Fatalf("%s uses %s, which is no volume", name, value)
	}
	return hostAndPort.ReplaceAllStringFunc(value, func(addr string) string {
		host, port, _ := strings.Cut(addr, ":")
		own := host == "" || host == "127.0.0.1"
		if own {
			addr = name + ":" + port
		}
		if n.addrs[addr] == "" {
			n.t.Fatalf("%s names %s, where no container listens", name, addr)
		}
		if own || host == "cassandra" {
			return n.addrs[addr]
		}
		// Go never proxies a loopback address. This one reaches the same listener, but counts as another host.
		return strings.Replace(n.addrs[addr], "127.0.0.1", "0.0.0.0", 1)
	})
}
