package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/ops/devlog"
	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/ops/recompile"
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/token"
)

const maxReplicas = 16

// dev is one run of "chirper dev".
type dev struct {
	addr, data, store      string
	with                   []string
	replicas, partitions   int
	cassandraNodes         int
	writeRate              float64
	presenceInterval       time.Duration
	eraseAfter             eraseAfter
	media                  mediaFlags
	noSeed, classic, watch bool
	front                  front

	log        *devlog.Log
	keys       *token.Keys
	supervisor *supervisor.Supervisor
	urls       devURLs
	binary     atomic.Value       // the path of the chirper that the children run, which --watch changes
	source     *recompile.Program // of chirper, with --watch in a checkout
	outside    []outsideService
}

func devCommand() *cobra.Command {
	var d dev
	cmd := &cobra.Command{
		Use:   "dev",
		Short: "Run the whole system, with each service in a process of its own",
		Args:  takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := d.run(cmd.Context()); cmd.Context().Err() == nil {
				return err
			}
			return nil // Ctrl-C is the normal way to end, also halfway through the start.
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&d.addr, "addr", "127.0.0.1:9000", "the gateway's address; every other port is picked freely")
	flags.StringVar(&d.data, "data", defaultData, "the folder for the data and the secret")
	flags.StringVar(&d.store, "store", "sqlite", "sqlite, cassandra (starts a local node) or a cassandra:// URL")
	flags.IntVar(&d.replicas, "replicas", 1, "instances of each service")
	flags.IntVar(&d.partitions, "partitions", 0, "partitions of each log; 0 means what the store has, or 4 for a new one")
	flags.IntVar(&d.cassandraNodes, "cassandra-nodes", 0, "with --store cassandra: 1 or 3; 0 means what the data folder has, or 1")
	flags.DurationVar(&d.presenceInterval, "presence-interval", defaultPresenceInterval, "how often a connection says that its user is online")
	flags.Float64Var(&d.writeRate, "write-rate", 20, "writes a second for each user; 0 is no limit")
	flags.BoolVar(&d.noSeed, "no-seed", false, "don't create the demo accounts")
	flags.BoolVar(&d.classic, "classic", false, "serve Lagom's clients, which have no passwords (loopback only)")
	flags.StringArrayVar(&d.with, "with", nil, "build the program in this folder, and run it as a service named after the folder; may be repeated")
	flags.BoolVar(&d.watch, "watch", false, "rebuild and recycle when the source changes")
	d.eraseAfter.addFlag(flags)
	d.media.addFlags(flags)
	d.front.addFlags(flags, "")
	return cmd
}

func (d *dev) run(ctx context.Context) error {
	if err := d.configure(ctx); err != nil {
		return err
	}
	unlock, err := lockData(d.data)
	if err != nil {
		return err
	}
	defer unlock()
	listener, err := listenForGateway(d.addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	keys, err := token.OpenOrCreate(secretIn(d.data))
	if err != nil {
		return err
	}
	d.keys, d.urls.Gateway = keys, localURL(listener)

	if err := d.buildOutsideServices(ctx); err != nil {
		return err
	}
	if err := d.addProcesses(ctx, listener); err != nil {
		return err
	}
	closeControl, err := d.serveControl()
	if err != nil {
		return err
	}
	defer closeControl()
	closeConsole, err := d.serveConsole(ctx)
	if err != nil {
		return err
	}
	defer d.supervisor.Shutdown()
	defer closeConsole()
	if err := d.boot(ctx); err != nil {
		return err
	}
	if err := d.bootOutsideServices(ctx); err != nil {
		return err
	}

	d.welcome(ctx)
	if d.watch {
		d.rebuildOnChange(ctx)
	}
	<-ctx.Done()
	d.say("stopping; press Ctrl-C again to kill everything at once")
	return nil
}

// configure checks the flags, and sets up whatever needs no file and no port.
func (d *dev) configure(ctx context.Context) (err error) {
	switch {
	case d.replicas < 1 || d.replicas > maxReplicas:
		return fmt.Errorf("--replicas must be from 1 to %d, not %d", maxReplicas, d.replicas)
	case d.partitions < 0:
		return fmt.Errorf("--partitions must be 0 or more, not %d", d.partitions)
	case d.presenceInterval < minPresenceInterval:
		return errPresenceInterval
	case d.writeRate < 0:
		return fmt.Errorf("--write-rate must be 0 (no limit) or more, not %g", d.writeRate)
	}
	if err := d.front.configure(new(gateway.Config)); err != nil {
		return err
	}
	if _, err := d.media.config(d.data); err != nil {
		return err
	}
	if d.store, err = parseStore(d.store); err != nil {
		return err
	}
	if d.data, err = filepath.Abs(d.data); err != nil {
		return err
	}
	if err := d.findOutsideServices(ctx); err != nil {
		return err
	}
	if d.watch {
		if err := d.startWatching(ctx); err != nil {
			return fmt.Errorf("--watch: %w", err)
		}
	}
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	d.binary.Store(binary)
	d.log = devlog.New(os.Stdout)
	d.supervisor = supervisor.New(func(source, line string) {
		if !localcassandra.Noise.MatchString(line) {
			d.log.Print(source, line)
		}
	})
	return nil
}

func (d *dev) say(format string, args ...any) { d.log.Print("dev", fmt.Sprintf(format, args...)) }

func (d *dev) printLines(source, text string) {
	for line := range strings.Lines(text) {
		d.log.Print(source, strings.TrimRight(line, "\n"))
	}
}

func listenForGateway(addr string) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("the address %s is in use: stop what listens there, or pick another with --addr", addr)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: --addr takes a host and port of this machine, such as 127.0.0.1:9000", err)
	}
	return listener, nil
}

// localURL is how a process on this machine reaches a listener.
func localURL(listener net.Listener) string {
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}
