package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/token"
)

const (
	defaultData = ".chirper"
	readTimeout = 15 * time.Second
)

// A target is the running system that a command talks to.
type target struct {
	data, url, token string
	control          string // the supervisor's own URL, if the system was found through data
}

// targetOf gives a command the flags that name a system, and finds that system before it runs.
func targetOf(cmd *cobra.Command) *target {
	var t target
	flags := cmd.Flags()
	flags.StringVar(&t.data, "data", defaultData, `the data folder of a running "chirper dev"`)
	flags.StringVar(&t.url, "url", "", "a gateway's URL, in place of --data")
	flags.StringVar(&t.token, "token", "", `the token to use with --url: see "chirper token"`)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if t.url == "" || (typed(flags, "data") && !typed(flags, "url")) {
			return t.findByData()
		}
		return t.checkURL()
	}
	return &t
}

// otherTargetOf is targetOf for a command that starts a throw-away system by default. The target's URL is
// empty unless the command line names a running system. Own lists the flags that only a throw-away one takes.
func otherTargetOf(cmd *cobra.Command, own ...string) *target {
	t, flags := targetOf(cmd), cmd.Flags()
	flags.Lookup("data").DefValue = ""
	find := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		// A variable that was set for other commands must not aim this one at a system.
		if !typed(flags, "data") && !typed(flags, "url") {
			if t.url = ""; typed(flags, "token") {
				return errors.New("--token is for a running system: add --url, or leave it out")
			}
			return nil
		}
		for _, name := range own {
			if typed(flags, name) {
				return fmt.Errorf("--%s describes a throw-away system: leave it out, or leave out --data and --url", name)
			}
		}
		return find(cmd, args)
	}
	return t
}

func (t *target) findByData() error {
	urls, err := readDevURLs(t.data)
	if err != nil {
		return err
	}
	keys, err := readKeys(secretIn(t.data))
	if err != nil {
		return err
	}
	t.url, t.control, t.token = urls.Gateway, urls.Control, keys.Scoped(token.Operator, tokenLife)
	return nil
}

func (t *target) checkURL() error {
	t.url, t.token = strings.TrimRight(strings.TrimSpace(t.url), "/"), strings.TrimSpace(t.token)
	if !strings.Contains(t.url, "://") {
		t.url = "http://" + t.url
	}
	if u, err := url.Parse(t.url); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return errors.New("--url takes a gateway's URL, such as http://127.0.0.1:9000")
	}
	if t.token == "" {
		return errors.New(`--url needs --token: get one from "chirper token --scope operator"`)
	}
	return nil
}

// call sends a request to the gateway or the supervisor, and decodes the response. A GET has a
// deadline. Any other request takes as long as its work does.
func (t *target) call(ctx context.Context, method, server, path string, response any) error {
	return t.send(ctx, method, server, path, nil, response)
}

// send is call with a body.
func (t *target) send(ctx context.Context, method, server, path string, body, response any) error {
	if method == http.MethodGet {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, readTimeout)
		defer cancel()
	}
	err := client.Client{URL: server, Token: t.token}.Do(ctx, method, path, body, response)
	if _, refused := errors.AsType[*problem.Error](err); err != nil && !refused && !errors.Is(err, client.ErrNoResponse) {
		return fmt.Errorf("%s doesn't respond like Chirper (%w): check --url", server, err)
	}
	return t.unreachable(server, err)
}

// unreachable adds what to do to the error of a connection that was refused or timed out.
func (t *target) unreachable(server string, err error) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf(`%s doesn't respond: "chirper ps" shows whether something is frozen`, server)
	case !errors.Is(err, syscall.ECONNREFUSED):
		return err
	case server == t.control:
		return notRunning(t.data)
	case t.control != "":
		return fmt.Errorf(`the gateway at %s is down: run "chirper start gateway", or "chirper dev" if nothing runs`, server)
	default:
		return fmt.Errorf("nothing listens at %s: check --url, and that the gateway runs", server)
	}
}

func notRunning(data string) error {
	return fmt.Errorf(`no system is running in %s: start one with "chirper dev", or name one with --data, or --url and --token`, data)
}
