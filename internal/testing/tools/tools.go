// Package tools finds the programs that some suites need, and fetches those that are missing into the
// user's cache folder. That needs no root.
package tools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/ops/tether"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// A Tool is a program that is installed, or can be fetched.
type Tool struct {
	Name  string // with its version, if that is pinned
	Suite string // the folder in e2e that needs it

	installed []string // what to try first: commands, or whole paths
	probe     []string // arguments with which a usable one succeeds
	program   string   // where fetch puts it, within its folder
	fetch     func(ctx context.Context, folder string) error
}

// InstallCommand installs what can't be fetched, or what fetching needs.
func InstallCommand() string {
	if runtime.GOOS == "darwin" {
		return "brew install openjdk@17 maven node python nginx google-chrome"
	}
	return "sudo apt-get install openjdk-17-jre-headless maven nodejs npm python3-venv procps nginx chromium-headless-shell"
}

// Find returns the words of the command that runs the tool, or nil.
func (t Tool) Find() []string {
	var commands [][]string
	for _, line := range t.installed {
		if filepath.IsAbs(line) {
			commands = append(commands, []string{line})
		} else {
			commands = append(commands, strings.Fields(line))
		}
	}
	if folder, err := t.folder(); err == nil {
		commands = append(commands, []string{filepath.Join(folder, t.program)})
	}
	for _, words := range commands {
		if exec.Command(words[0], slices.Concat(words[1:], t.probe)...).Run() == nil {
			return words
		}
	}
	return nil
}

// Need is Find for a test, which it skips if the tool is missing.
func (t Tool) Need(test testing.TB) []string {
	test.Helper()
	testenv.Slow(test)
	words := t.Find()
	if words == nil {
		t.Skip(test)
	}
	return words
}

// Skip skips a test for lack of the tool.
func (t Tool) Skip(test testing.TB) {
	test.Helper()
	test.Skipf(`no %s: "make test" fetches it where it can`, t.Name)
}

// Fetch puts the tool where Find looks. Its folder appears by a rename, so it is never half filled.
func (t Tool) Fetch(ctx context.Context) error {
	folder, err := t.folder()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o750); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(folder), t.Name+".partial")
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if err := t.fetch(ctx, partial); err != nil {
		return err
	}
	if err := run(exec.CommandContext(ctx, filepath.Join(partial, t.program), t.probe...)); err != nil {
		return err
	}
	if err := os.RemoveAll(folder); err != nil { // An earlier copy no longer works, as after an upgrade of Python.
		return err
	}
	return os.Rename(partial, folder)
}

func (t Tool) folder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "chirper", t.Name), err
}

// run keeps a command's output to itself, unless it fails.
func run(cmd *exec.Cmd) error {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := tether.Run(cmd); err != nil {
		text := strings.TrimSpace(output.String())
		return fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Args[0]), err, text[max(0, len(text)-1000):])
	}
	return nil
}
