package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/chirper/chirper/internal/jsonfile"
	"github.com/chirper/chirper/internal/ops/console"
	"github.com/chirper/chirper/internal/ops/probe"
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/telemetry"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/web"
)

// consoleLinkLife is shorter than that of other tokens, because the link stays in a log.
const consoleLinkLife = 7 * 24 * time.Hour

// serveConsole runs the console inside "chirper dev", so that it outlives every other process.
func (d *dev) serveConsole(context.Context) (stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	stop = startConsole(listener, d.keys, []string{d.urls.Gateway}, d.supervisor)
	d.urls.Console = localURL(listener)
	if err := jsonfile.Write(devURLsIn(d.data), d.urls); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

// runConsole is "chirper serve console".
func (s *serve) runConsole(ctx context.Context, keys *token.Keys) error {
	if len(s.Gateways) == 0 {
		return errors.New("the console needs --gateway, such as http://127.0.0.1:9000")
	}
	listener, err := s.listen("127.0.0.1:9001")
	if err != nil {
		return err
	}
	defer startConsole(listener, keys, s.Gateways, nil)()
	fmt.Println("The console is ready at", consoleLink(localURL(listener), keys))
	<-ctx.Done()
	return nil
}

func startConsole(listener net.Listener, keys *token.Keys, gateways []string, processes *supervisor.Supervisor) (stop func()) {
	c := console.New(console.Config{
		Keys: keys, Page: web.Console(), Gateways: gateways, Services: required(serviceNames), Supervisor: processes,
		Prober: probe.New(gateways[0], keys.ProbeSecret()), Metrics: telemetry.Metrics(), Loopback: listener.Addr().(*net.TCPAddr).IP.IsLoopback(),
	})
	httpServer := server.Start(listener, c)
	return func() {
		c.Close()
		httpServer.Drain()
	}
}

// consoleLink has the token in its fragment, which a browser sends to no server.
func consoleLink(url string, keys *token.Keys) string {
	return url + "/#token=" + keys.Scoped(token.Operator, consoleLinkLife)
}
