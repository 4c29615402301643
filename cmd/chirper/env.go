package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

const (
	envPrefix     = "CHIRPER_"
	envAnnotation = "set from the environment"
)

// readEnvironment sets each flag that the command line left out from CHIRPER_<FLAG>.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := envPrefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(name))
		if value == "" || flag.Changed || err != nil {
			return
		}
		if err = flags.Set(flag.Name, value); err != nil {
			err = fmt.Errorf("correct or unset %s: %w", name, err)
			return
		}
		err = flags.SetAnnotation(flag.Name, envAnnotation, []string{name})
	})
	return err
}

// typed reports whether a flag is on the command line, as opposed to in the environment.
func typed(flags *pflag.FlagSet, name string) bool {
	return flags.Changed(name) && flags.Lookup(name).Annotations[envAnnotation] == nil
}

// environmentWithoutFlags is for a child, which would take this command's flags for its own.
func environmentWithoutFlags() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, envPrefix) })
}

// serveItself returns this program's "serve", for a throw-away system.
func serveItself(name string, flags ...string) *exec.Cmd {
	binary, err := os.Executable()
	cmd := exec.Command(binary, append([]string{"serve", name}, flags...)...)
	if cmd.Env = environmentWithoutFlags(); err != nil {
		cmd.Err = err
	}
	return cmd
}
