package bench

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/token"
)

const (
	firstGateway = "gateway"

	// A gateway has two open files for each socket, and many machines allow a process too few for
	// 10,000. So sockets use this one too.
	secondGateway = "gateway2"

	bootPatience = 5 * time.Minute
)

// A system is the benchmark's own: a process for each service and gateway, as under "chirper dev".
type system struct {
	place
	services   []string
	gateways   []string // URLs
	secretFile string
	keys       *token.Keys
	supervisor *supervisor.Supervisor

	secondGatewayFiles atomic.Int64 // its "ulimit -n" from its next start on; zero leaves that as it is
}

// newSystem replaces the benchmark's system with an empty one that has not been started.
func (b *bench) newSystem(ctx context.Context) (err error) {
	if err := b.verify(ctx); err != nil {
		return err
	}
	b.own.close()
	s := &system{services: b.Services}
	if s.place, err = b.database.newPlace(); err != nil {
		return err
	}
	s.secretFile = filepath.Join(s.data, "secret")
	secret, err := token.LoadSecret(s.secretFile)
	if err != nil {
		return err
	}
	s.keys = token.NewKeys(secret)
	s.supervisor = supervisor.New(func(source, line string) {
		if strings.Contains(line, "level=ERROR") || strings.HasPrefix(line, "panic:") {
			b.Say(source + ": " + line)
		}
	})
	add := func(program, name string, port supervisor.Port, flags ...string) {
		s.supervisor.Add(supervisor.Program{Name: program, Instances: 1, Port: port, ReadyTimeout: bootPatience, Ready: ready, Command: func(int) *exec.Cmd {
			cmd := b.Serve(name, slices.Concat(flags, []string{"--listen-fd", "3", "--data", s.data})...)
			cmd.Env = append(cmd.Env, "CHIRPER_STORE="+s.store) // Arguments are public, and this may hold a password.
			if files := s.secondGatewayFiles.Load(); files > 0 && program == secondGateway {
				cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -n %d && exec "$0" "$@"`, files), cmd.Path}, cmd.Args[1:]...)
			}
			return cmd
		}})
	}
	for i, program := range []string{firstGateway, secondGateway} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		s.gateways = append(s.gateways, "http://"+listener.Addr().String())
		add(program, firstGateway, supervisor.Share(listener), "--write-rate", "0", "--instance", strconv.Itoa(i+1))
	}
	for _, name := range s.services {
		add(name, name, supervisor.FreePorts{}, "--gateway", strings.Join(s.gateways, ","))
	}
	b.own, b.people = s, nil
	b.operator = client.Client{URL: s.gateways[0], Token: s.keys.Scoped(token.Operator, 24*time.Hour), MustRespond: true}
	return s.start(ctx, firstGateway, secondGateway)
}

func ready(ctx context.Context, addr string) error {
	return client.Client{URL: "http://" + addr}.Do(ctx, http.MethodGet, "/readyz", nil, nil)
}

func (s *system) close() {
	if s != nil {
		s.kill(append([]string{firstGateway, secondGateway}, s.services...)...) // There is nothing to drain for.
		s.supervisor.Shutdown()
	}
}

func (s *system) list(ctx context.Context) []supervisor.Status {
	if s == nil {
		return nil
	}
	return s.supervisor.List(ctx)
}

func (s *system) kill(programs ...string) {
	for _, program := range programs {
		_, _ = s.supervisor.Do(context.Background(), supervisor.Kill, program) // It fails only for a program that the system lacks.
	}
}

func (s *system) start(ctx context.Context, programs ...string) error {
	ctx, cancel := context.WithTimeout(ctx, bootPatience)
	defer cancel()
	return s.supervisor.Boot(ctx, programs...)
}

// restart kills programs, starts them, and waits until both gateways list every service as ready.
func (s *system) restart(ctx context.Context, programs ...string) error {
	s.kill(programs...)
	if err := s.start(ctx, programs...); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for _, gateway := range s.gateways {
		for err := errors.New("not asked"); err != nil; time.Sleep(5 * time.Millisecond) {
			if err = (client.Client{URL: gateway}).Do(ctx, http.MethodGet, "/api/status", nil, nil); err != nil && ctx.Err() != nil {
				return fmt.Errorf("the system is not whole after a restart: %w", err)
			}
		}
	}
	return nil
}
