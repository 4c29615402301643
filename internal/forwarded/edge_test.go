package forwarded

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
)

func TestAProxyThatIsNotTrustedIsReportedOnce(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	edge := Edge(http.NotFoundHandler(), Proxies{netip.MustParsePrefix("10.0.0.0/8")})
	send := func(peer, forwardedFor string) {
		edge.ServeHTTP(httptest.NewRecorder(), &http.Request{RemoteAddr: peer + ":4711", Header: http.Header{forHeader: {forwardedFor}}})
	}

	send("10.0.0.1", "192.0.2.1")
	send("192.0.2.1", "")
	send("172.17.0.1", "192.0.2.1")
	send("172.17.0.1", "192.0.2.2")
	if got := log.String(); strings.Count(got, "--trusted-proxy") != 1 || !strings.Contains(got, "peer=172.17.0.1") {
		t.Errorf("the log is %q", got)
	}
}
