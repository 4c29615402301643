package chaos

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/token"
)

const (
	gateways = 2
	loopback = "127.0.0.1"
)

// ownSystem runs each part as a process, with every connection between them through a link:
//
//	clients → gateway/N    users and outside consumers
//	all → SERVICE/N        requests from gateways, and streams to other instances
//	SERVICE/N → gateway/N  heartbeats
//	SERVICE/N → database   if that is one Cassandra node on this machine
type ownSystem struct {
	system
	Own
	life     context.Context // of the links' listeners
	data     string
	parts    *supervisor.Supervisor
	gateways [gateways]atomic.Value // the address of each one's newest process
}

func start(ctx context.Context, own Own, dir, run string, say func(string)) (_ *system, err error) {
	s := &ownSystem{Own: own, data: filepath.Join(dir, "data")}
	s.links = map[string]*proxy.Link{}
	secret, err := token.LoadSecret(filepath.Join(s.data, "secret"))
	if err != nil {
		return nil, err
	}
	s.token = token.NewKeys(secret).Scoped(token.Operator, 24*time.Hour)
	if s.log, err = newSystemLog(filepath.Join(dir, systemLogName)); err != nil {
		return nil, err
	}
	s.parts = supervisor.New(s.log.print)
	life, end := context.WithCancel(context.Background())
	s.life, s.crash = life, s.crashAll
	s.do = func(ctx context.Context, action supervisor.Action, target string) error {
		_, err := s.parts.Do(ctx, action, target)
		return err
	}
	s.close = func() {
		s.kill(append(s.served(), databasePart)) // There is nothing to drain for.
		s.parts.Shutdown()
		end()
		s.log.close()
	}
	if err := s.boot(ctx, run, say); err != nil {
		s.close()
		return nil, err
	}
	s.addProcesses(s.parts.List(ctx))
	return &s.system, nil
}

func (s *ownSystem) boot(ctx context.Context, run string, say func(string)) error {
	store, err := s.addDatabase(ctx, run, say)
	if err != nil {
		return err
	}
	err = s.addGateways()
	for _, name := range s.Services {
		err = errors.Join(err, s.addService(name, store))
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*mendPatience)
	defer cancel()
	if s.Store == "cassandra" {
		done := localcassandra.Starting(say)
		err := s.parts.Boot(ctx, databasePart)
		if done(); err != nil {
			return err
		}
		say("starting the services, which first create their tables")
	}
	return s.parts.Boot(ctx, s.served()...)
}

func (s *ownSystem) served() []string { return append(slices.Clone(s.Services), gatewayPart) }

func (s *ownSystem) kill(names []string) {
	for _, name := range names {
		_ = s.do(context.Background(), supervisor.Kill, name) // It fails only for a part that this system lacks.
	}
}

func (s *ownSystem) crashAll(ctx context.Context) error {
	s.kill(s.served())
	return s.parts.Boot(ctx, s.served()...)
}

func (s *ownSystem) serve(name string, instance int, flags ...string) *exec.Cmd {
	return s.Serve(name, append(flags, "--instance", strconv.Itoa(instance), "--listen-fd", "3", "--data", s.data)...)
}

// addGateways gives a new process all new connections, as a socket that is handed over does.
func (s *ownSystem) addGateways() error {
	for g := range gateways {
		s.gateways[g].Store("")
		front, err1 := s.toGateway(s.link("clients", instanceName(gatewayPart, g)), g)
		back, err2 := s.toGateway(new(proxy.Link), g)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		s.fronts, s.backs = append(s.fronts, front), append(s.backs, back)
		s.shape.Links = append(s.shape.Links, slices.Repeat([][]string{{linkName("clients", instanceName(gatewayPart, g))}}, 4)...)
	}
	s.parts.Add(supervisor.Part{
		Name: gatewayPart, Instances: gateways, Port: supervisor.FreePorts{}, Patience: patience, Ready: ready,
		Command: func(instance int) *exec.Cmd { return s.serve(gatewayPart, instance, "--write-rate", "0") },
		Front: func(instance int, _ *exec.Cmd, addr string) (func(), error) {
			s.gateways[instance-1].Store(addr)
			return func() { s.gateways[instance-1].CompareAndSwap(addr, "") }, nil
		},
	})
	return nil
}

func (s *ownSystem) toGateway(link *proxy.Link, g int) (url string, err error) {
	addr, err := link.Listen(s.life, loopback, func() string { return s.gateways[g].Load().(string) })
	return "http://" + addr, err
}

func (s *ownSystem) addService(name string, store store) error {
	var gatewayURLs, storeURLs []string
	var inbound []*proxy.Link
	for i := range s.Replicas {
		self := instanceName(name, i)
		var urls []string
		for g := range gateways {
			url, err := s.toGateway(s.link(self, instanceName(gatewayPart, g)), g)
			if err != nil {
				return err
			}
			urls = append(urls, url)
		}
		storeURL, err := s.toStore(self, store)
		if err != nil {
			return err
		}
		gatewayURLs, storeURLs, inbound = append(gatewayURLs, strings.Join(urls, ",")), append(storeURLs, storeURL), append(inbound, s.link("all", self))
	}
	s.groupLinks(name)
	s.parts.Add(supervisor.Part{
		Name: name, Instances: s.Replicas, Port: supervisor.FreePorts{}, Patience: patience, Ready: ready,
		Command: func(instance int) *exec.Cmd {
			cmd := s.serve(name, instance, "--gateway", gatewayURLs[instance-1])
			cmd.Env = append(cmd.Env, "CHIRPER_STORE="+storeURLs[instance-1]) // Arguments are public, and this may hold a password.
			return cmd
		},
		Front: func(instance int, cmd *exec.Cmd, addr string) (func(), error) {
			life, remove := context.WithCancel(s.life)
			front, err := inbound[instance-1].Listen(life, loopback, func() string { return addr })
			cmd.Args = append(cmd.Args, "--advertise", front)
			return remove, err
		},
	})
	return nil
}

func ready(ctx context.Context, addr string) error {
	api := clients.NewAPI([]string{"http://" + addr}, time.Now())
	defer api.Close()
	return api.Call(ctx, clients.Request{Method: http.MethodGet, Path: "/readyz"}, nil)
}

func instanceName(part string, index int) string { return fmt.Sprintf("%s/%d", part, index+1) }
