package browser

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/testing/tools"
)

// mainConf stands in for /etc/nginx/nginx.conf. It needs no root, and writes only in its own folder.
const mainConf = `daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
	include site.conf;
}
`

// An nginx runs deploy/nginx.conf. Only addresses and paths are changed.
type nginx struct {
	URL, plainURL string
	dir           string
	trusting      *http.Transport // trusts its certificate
}

// newNginx picks the URLs, which a system must know before nginx can know the system's.
func newNginx(t *testing.T) *nginx {
	// These two only lend their ports and a certificate.
	secure, plain := httptest.NewTLSServer(nil), httptest.NewServer(nil)
	defer secure.Close()
	defer plain.Close()
	n := &nginx{URL: secure.URL, plainURL: plain.URL, dir: t.TempDir(), trusting: secure.Client().Transport.(*http.Transport)}
	key, err := x509.MarshalPKCS8PrivateKey(secure.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	n.write(t, "privkey.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	n.write(t, "fullchain.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	return n
}

func (n *nginx) start(t *testing.T, gatewayURL string) {
	shipped, err := os.ReadFile("../../deploy/nginx.conf")
	if err != nil {
		t.Fatal(err)
	}
	site := strings.NewReplacer(
		"127.0.0.1:9000", strings.TrimPrefix(gatewayURL, "http://"),
		"listen 80", "listen "+strings.TrimPrefix(n.plainURL, "http://"),
		"listen 443", "listen "+strings.TrimPrefix(n.URL, "https://"),
		"listen [::]", "# listen [::]",
		"https://chirper.example", n.URL,
		"/etc/letsencrypt/live/chirper.example", n.dir,
		"/var/log/nginx", n.dir,
	).Replace(string(shipped))
	for _, listen := range regexp.MustCompile(`(?m)^\s*listen .*`).FindAllString(site, -1) {
		if !strings.Contains(listen, "127.0.0.1:") {
			t.Fatalf("nginx would leave loopback: %s", listen)
		}
	}
	n.write(t, "site.conf", site)
	n.write(t, "nginx.conf", mainConf)
	systemtest.Spawn(t, exec.Command(tools.Nginx.Need(t)[0], "-p", n.dir, "-c", "nginx.conf", "-e", "stderr"))
	testenv.Eventually(t, "nginx to pass a request on", func() bool {
		return n.send("127.0.0.1", "GET", n.URL+"/readyz", "").StatusCode == http.StatusOK
	})
}

func (n *nginx) write(t *testing.T, name, content string) {
	if err := os.WriteFile(filepath.Join(n.dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// send makes a request from a loopback address, and claims to be at another. The status is 0 if it fails.
func (n *nginx) send(from, method, url, body string) http.Response {
	transport := n.trusting.Clone()
	transport.DialContext = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}).DialContext
	defer transport.CloseIdleConnections()
	req, _ := http.NewRequest(method, url, strings.NewReader(body))
	req.Header.Set("X-Forwarded-For", "192.0.2.1")
	res, err := transport.RoundTrip(req)
	if err != nil {
		return http.Response{Status: err.Error()}
	}
	defer res.Body.Close()
	return *res
}
