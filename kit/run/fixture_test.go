package run_test

import (
	"context"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/kit/run"
)

const secret = "the secret of these tests"

var keys = kit.NewKeys([]byte(secret))

// A system is a real gateway in the test's process. Its Client is not signed in.
type system struct {
	kittest.Client
	t       *testing.T
	data    string
	running sync.WaitGroup
}

func startSystem(t *testing.T) *system {
	listener := listen(t)
	s := &system{Client: kittest.NewClient(t, "http://"+listener.Addr().String()), t: t, data: folderWith(t, secret)}
	t.Cleanup(s.running.Wait)
	s.background(func(ctx context.Context) error {
		return gateway.Run(ctx, listener, gateway.Config{Keys: keys, Web: fstest.MapFS{}})
	})
	return s
}

func listen(t *testing.T) *net.TCPListener {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

func folderWith(t *testing.T, secret string) string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "secret"), []byte(secret), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func (s *system) background(run func(context.Context) error) {
	s.running.Go(func() {
		if err := run(s.t.Context()); err != nil {
			s.t.Error(err)
		}
	})
}

// launch starts an instance, and returns a client of its own port.
func (s *system) launch(config run.Config, open kit.OpenFunc) kittest.Client {
	listener := listen(s.t)
	defer listener.Close()
	raw, err := listener.SyscallConn()
	if err == nil {
		_ = raw.Control(func(fd uintptr) { config.ListenFD, err = syscall.Dup(int(fd)) })
	}
	if err != nil {
		s.t.Fatal(err)
	}
	config.Gateways = []string{s.URL}
	s.background(func(ctx context.Context) error { return run.Serve(ctx, config, open) })
	return kittest.NewClient(s.t, "http://"+listener.Addr().String())
}

// join is launch for an instance that the gateway must accept.
func (s *system) join(name string, open kit.OpenFunc) kittest.Client {
	instance := s.launch(run.Config{Name: name, Data: s.data}, open)
	s.awaitReadiness(instance, http.StatusOK, `"listed":true`)
	return instance
}

func (s *system) awaitReadiness(instance kittest.Client, status int, says string) {
	s.t.Helper()
	kittest.Eventually(s.t, "/readyz says "+says, func() bool {
		r := instance.Do("GET", "/readyz", nil)
		return r.Status == status && strings.Contains(string(r.Body), says)
	})
}

func (s *system) bearing(token string) kittest.Client {
	return s.With("Authorization", "Bearer "+token)
}

func (s *system) as(user string) kittest.Client {
	return s.bearing(keys.Session(user, time.Now()).Token)
}

func (s *system) set(key, value string) {
	s.t.Helper()
	operator := s.bearing(keys.Scoped(token.Operator, time.Minute))
	operator.Do("PUT", "/api/operator/settings/"+key, map[string]string{"value": value}).Want(http.StatusOK)
}
