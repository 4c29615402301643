// Package chaos_test runs "chirper chaos" on the real system, and on systems with a bug planted in them.
package chaos_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/spf13/pflag"

	"github.com/chirper/chirper/eventstore/sqlite"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/friend"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "serve" {
		serveWithBug(os.Args[2], os.Args[3:])
		return
	}
	m.Run()
}

// serveWithBug is "chirper serve" for friend and chirp: the real service, on a store that is wrapped.
func serveWithBug(name string, args []string) {
	flags := pflag.NewFlagSet(name, pflag.ExitOnError)
	config := member.Config{Name: name}
	flags.StringSliceVar(&config.Gateways, "gateway", nil, "")
	flags.StringVar(&config.Advertise, "advertise", "", "")
	flags.IntVar(&config.Instance, "instance", 1, "")
	data, socket := flags.String("data", "", ""), flags.Uint("listen-fd", 0, "")
	bug, marks := flags.String("bug", "", ""), flags.String("marks", "", "")
	must(flags.Parse(args))

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	config.SecretFile = filepath.Join(*data, "secret")
	secret, err := token.ReadSecret(config.SecretFile)
	must(err)
	m, err := member.New(config)
	must(err)
	p := plant{file: filepath.Join(*data, name+".db"), marks: *marks}
	p.first = os.Mkdir(filepath.Join(*data, fmt.Sprint("started-", config.Instance)), 0o700) == nil
	p.store, err = sqlite.Open(ctx, p.file)
	must(err)
	p.listener, err = net.FileListener(os.NewFile(uintptr(*socket), "listener"))
	must(err)
	bugs[*bug](&p)

	//nolint:staticcheck // The released Open takes any store, which is where the bugs are planted.
	must(m.Run(ctx, p.listener, func(ctx context.Context) (*member.Service, error) {
		if name == "friend" {
			return friend.Open(ctx, friend.Needs{Store: p.store, Keys: token.NewKeys(secret)})
		}
		return chirp.Open(ctx, chirp.Needs{Store: p.store, Keys: token.NewKeys(secret), LikeLog: m.Stream("like")})
	}))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
