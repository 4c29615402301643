package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/ops/recompile"
	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/token"
)

// An outsideService is one --with.
type outsideService struct {
	name, dir string
	source    *recompile.Program
	binary    string
}

// findOutsideServices checks each --with.
func (d *dev) findOutsideServices(ctx context.Context) error {
	for _, typed := range d.with {
		if strings.TrimSpace(typed) == "" {
			return errors.New(`--with takes the folder of a service, such as one that "chirper new service" wrote`)
		}
		dir, err := filepath.Abs(strings.TrimSpace(typed))
		if err != nil {
			return err
		}
		s := outsideService{name: tidy(filepath.Base(dir)), dir: dir}
		if s.source, err = recompile.Open(ctx, dir); err != nil {
			return fmt.Errorf("--with %s: %w", typed, err)
		}
		if err := checkServiceName(s.name); err != nil {
			return fmt.Errorf("--with %s: the service is named after its folder, and %w", typed, err)
		}
		if i := slices.Index(d.outsideNames(), s.name); i >= 0 {
			return fmt.Errorf("--with %s: %s is named %s too; for more instances, use --replicas", typed, d.outside[i].dir, s.name)
		}
		s.binary = filepath.Join(d.data, "bin", s.name)
		d.outside = append(d.outside, s)
	}
	return nil
}

func (d *dev) outsideNames() (names []string) {
	for _, s := range d.outside {
		names = append(names, s.name)
	}
	return names
}

func (d *dev) buildOutsideServices(ctx context.Context) error {
	for _, s := range d.outside {
		d.log.Print(s.name, "building "+s.dir)
		if err := s.source.Build(ctx, s.binary); err != nil {
			d.printLines(s.name, err.Error())
			return fmt.Errorf("--with %s: the build failed: %s", s.dir, firstFault(err.Error()))
		}
	}
	return nil
}

// firstFault picks from the go command's output the first line that is not a heading or progress.
func firstFault(output string) string {
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "go: downloading") {
			return line
		}
	}
	return output
}

// addOutsideServices gives each the flags and the environment of a built-in service.
func (d *dev) addOutsideServices(storeURL string) {
	for _, s := range d.outside {
		d.addService(s.name, storeURL, func() *exec.Cmd { return exec.Command(s.binary) }, func(ctx context.Context, addr string) error {
			err := d.serviceReady(ctx, addr)
			if err != nil && strings.Contains(err.Error(), locator.Refused) {
				return supervisor.Permanent(err)
			} else if err != nil {
				return err
			}
			return supervisor.Permanent(d.checkRegisteredName(ctx, s.name, addr))
		})
	}
}

// checkRegisteredName fails if the program at addr calls itself something else. Then "chirper kill" would
// know it by one name and "chirper set" by another.
func (d *dev) checkRegisteredName(ctx context.Context, name, addr string) error {
	var system operator.System
	admin := target{token: d.keys.Scoped(token.Operator, time.Minute)}
	if d.supervisor.Runs("gateway") {
		_ = admin.call(ctx, http.MethodGet, d.urls.Gateway, "/api/operator/system", &system) // If it is away, there is nothing to check.
	}
	for _, service := range system.Services {
		if service.Name != name && slices.ContainsFunc(service.Instances, func(i locator.Instance) bool { return i.URL == "http://"+addr }) {
			return fmt.Errorf("its folder is named %s, but the program calls itself %s: give both the same name", name, service.Name)
		}
	}
	return nil
}

// bootOutsideServices has a deadline, unlike the boot of the built-in ones: the database is up by now, so
// a program that takes long is probably no service at all.
func (d *dev) bootOutsideServices(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*readyTimeout)
	defer cancel()
	err := d.supervisor.Boot(ctx, d.outsideNames()...)
	exit, exited := errors.AsType[*supervisor.ExitError](err)
	if err != nil && ctx.Err() != nil || exited && strings.HasPrefix(exit.Cause, "exit status") {
		return fmt.Errorf(`%w; a program for --with must call run.Main, as one from "chirper new service" does`, err)
	}
	return err
}
