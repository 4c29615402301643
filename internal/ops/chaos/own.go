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

// ownSystem runs its own processes, with every connection between them through a link:
//
//	clients → gateway/N    users and outside consumers
//	all → SERVICE/N        requests from gateways, and streams to other instances
//	SERVICE/N → gateway/N  heartbeats
//	SERVICE/N → database   if that is one Cassandra node on this machine
type ownSystem struct {
	system
	Own
	life      context.Context // of the links' listeners
	data      string
	processes *supervisor.Supervisor
	gateways  [gateways]atomic.Value // the address of each one's newest process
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
	s.processes = supervisor.New(s.log.print)
	life, end := context.WithCancel(context.Background())
	s.life, s.crash = life, s.crashAll
	s.do = func(ctx context.Context, action supervisor.Action, target string) error {
		_, err := s.processes.Do(ctx, action, target)
		return err
	}
	s.close = func() {
		s.kill(append(s.served(), databaseName)) // There is nothing to drain for.
		s.processes.Shutdown()
		end()
		s.log.close()
	}
	if err := s.boot(ctx, run, say); err != nil {
		s.close()
		return nil, err
	}
	s.addProcesses(s.processes.List(ctx))
	s.addDisks()
	return &s.system, nil
}

func (s *ownSystem) boot(ctx context.Context, run string, say func(string)) error {
	store, err := s.addDatabase(ctx, run, say)
	if err != nil {
		return err
	}
	s.backups, s.shape.Stores = &backups{s, store.url}, map[string][]string{}
	err = s.addGateways()
	for _, name := range s.Services {
		err = errors.Join(err, s.addService(name, store))
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*repairTimeout)
	defer cancel()
	if s.Store == "cassandra" {
		done := localcassandra.Starting(say)
		err := s.processes.Boot(ctx, databaseName)
		if done(); err != nil {
			return err
		}
		say("starting the services, which first create their tables")
	}
	return s.processes.Boot(ctx, s.served()...)
}

func (s *ownSystem) served() []string { return append(slices.Clone(s.Services), gatewayName) }

func (s *ownSystem) kill(names []string) {
	for _, name := range names {
		_ = s.do(context.Background(), supervisor.Kill, name) // It fails only for a name that this system lacks.
	}
}

func (s *ownSystem) crashAll(ctx context.Context) error {
	s.kill(s.served())
	return s.processes.Boot(ctx, s.served()...)
}

func (s *ownSystem) serve(name string, instance int, flags ...string) *exec.Cmd {
	return s.Command(append([]string{"serve", name, "--instance", strconv.Itoa(instance), "--listen-fd", "3", "--data", s.data}, flags...)...)
}

// addGateways gives a new process all new connections, as a socket that is handed over does.
func (s *ownSystem) addGateways() error {
	for g := range gateways {
		s.gateways[g].Store("")
		proxyAddr, err1 := s.toGateway(s.link("clients", instanceName(gatewayName, g)), g)
		directURL, err2 := s.toGateway(new(proxy.Link), g)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		s.userURLs, s.operatorURLs = append(s.userURLs, proxyAddr), append(s.operatorURLs, directURL)
		s.shape.Links = append(s.shape.Links, slices.Repeat([][]string{{linkName("clients", instanceName(gatewayName, g))}}, 4)...)
	}
	s.processes.Add(supervisor.Program{
		Name: gatewayName, Instances: gateways, Port: supervisor.FreePorts{}, ReadyTimeout: stepTimeout, Ready: ready,
		Command: func(instance int) *exec.Cmd {
			// One that restarts while media is down must not take it for a system without media.
			return s.serve(gatewayName, instance, "--write-rate", "0", "--expect", strings.Join(s.Services, ","))
		},
		Proxy: func(instance int, _ *exec.Cmd, addr string) (func(), error) {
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
			url, err := s.toGateway(s.link(self, instanceName(gatewayName, g)), g)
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
	s.processes.Add(supervisor.Program{
		Name: name, Instances: s.Replicas, Port: supervisor.FreePorts{}, ReadyTimeout: stepTimeout, Ready: ready,
		Command: func(instance int) *exec.Cmd {
			cmd := s.serve(name, instance, append([]string{"--gateway", gatewayURLs[instance-1]}, s.Flags...)...)
			cmd.Env = append(cmd.Env, "CHIRPER_STORE="+storeURLs[instance-1]) // Arguments are public, and this may hold a password.
			return cmd
		},
		Proxy: func(instance int, cmd *exec.Cmd, addr string) (func(), error) {
			life, remove := context.WithCancel(s.life)
			proxyAddr, err := inbound[instance-1].Listen(life, loopback, func() string { return addr })
			cmd.Args = append(cmd.Args, "--advertise", proxyAddr)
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

func instanceName(program string, index int) string { return fmt.Sprintf("%s/%d", program, index+1) }
