package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/chirper/chirper/internal/process"
)

var typed = process.Typed

// environmentWithoutFlags is for a child, which would take this command's flags for its own.
func environmentWithoutFlags() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, process.EnvPrefix) })
}

// serveItself returns this program's "serve", for a throw-away system.
func serveItself(name string, flags ...string) *exec.Cmd {
	return itself(append([]string{"serve", name}, flags...)...)
}

// itself returns a command of this program.
func itself(args ...string) *exec.Cmd {
	binary, err := os.Executable()
	cmd := exec.Command(binary, args...)
	if cmd.Env = environmentWithoutFlags(); err != nil {
		cmd.Err = err
	}
	return cmd
}
