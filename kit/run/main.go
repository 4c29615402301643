// Package run makes a program of a service. It is the only part of the kit that links the store drivers.
//
//	func main() { run.Main("notes", open) }
//
// With no flags, the program joins a "chirper dev" that was started with no flags in the same folder.
// "chirper serve" runs Chirper's own services through this package too.
package run

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/chirper/chirper/internal/process"
	"github.com/chirper/chirper/kit"
)

// Main runs a service until SIGINT or SIGTERM, and exits with status 1 if it fails.
//
// It takes the flags of [Config], and any that the program has declared with package flag. Each can also
// be set in the environment: --secret-file is CHIRPER_SECRET_FILE.
func Main(name string, open kit.OpenFunc, options ...Option) {
	process.Main(func(ctx context.Context) error {
		config := Config{Name: name}
		for _, option := range options {
			option(&config)
		}
		if err := parse(&config, os.Args[1:]); errors.Is(err, pflag.ErrHelp) {
			return nil
		} else if err != nil {
			return err
		}
		stop, err := process.Observe(ctx, name, config.Instance, config.LogFormat)
		if err != nil {
			return err
		}
		defer stop()
		return Serve(ctx, config, open)
	})
}

// An Option changes how [Main] runs a service.
type Option func(*Config)

// WithoutStore is the [Option] for a service that has no log and no consumers.
func WithoutStore(c *Config) { c.NoStore = true }

func parse(config *Config, args []string) error {
	flags := pflag.NewFlagSet(config.Name, pflag.ContinueOnError)
	config.AddFlags(flags)
	flags.AddGoFlagSet(flag.CommandLine)
	if err := flags.Parse(withTwoDashes(flags, args)); err != nil {
		return fmt.Errorf("%w: see --help", err)
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: see --help", flags.Arg(0))
	}
	return process.ReadEnvironment(flags)
}

// withTwoDashes lets people write -data for --data, as with any other Go program.
func withTwoDashes(flags *pflag.FlagSet, typed []string) (args []string) {
	for _, arg := range typed {
		name, _, _ := strings.Cut(arg, "=")
		if name, dashed := strings.CutPrefix(name, "-"); dashed && flags.Lookup(name) != nil {
			arg = "-" + arg
		}
		args = append(args, arg)
	}
	return args
}
