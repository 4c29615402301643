package systemtest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/ops/tether"
)

// Binary returns the path of a chirper binary: the one in CHIRPER_TEST_BINARY, or else one that is
// built on the first call, with the race detector if the test has it.
var Binary = sync.OnceValues(func() (string, error) {
	if prebuilt := os.Getenv("CHIRPER_TEST_BINARY"); prebuilt != "" {
		return prebuilt, nil
	}
	test, err := os.Executable()
	if err != nil {
		return "", err
	}
	// Beside the test's own binary, "go test" removes it afterwards.
	binary := filepath.Join(filepath.Dir(test), "chirper")
	build := exec.Command("go", "build", fmt.Sprint("-race=", underRace()), "-buildvcs=false", "-o", binary,
		"github.com/chirper/chirper/cmd/chirper")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build chirper: %w\n%s", err, output)
	}
	return binary, nil
})

func underRace() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Command returns a chirper command that is not yet started. Its environment has no CHIRPER_
// variable, since each of those is a flag.
func Command(args ...string) *exec.Cmd {
	binary, err := Binary()
	cmd := exec.Command(binary, args...)
	if err != nil {
		cmd.Err = err
	}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "CHIRPER_") })
	// By default the race detector holds up every exit by a second.
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// A Failure is a command that exited with an error.
type Failure struct {
	Args   []string
	Code   int
	Stderr string
}

func (f *Failure) Error() string {
	return fmt.Sprintf("chirper %s: exit status %d: %s", strings.Join(f.Args, " "), f.Code, strings.TrimSpace(f.Stderr))
}

// Output runs a command to its end, and kills one that hangs. If it fails, the error is a *Failure.
func Output(cmd *exec.Cmd) (stdout string, err error) {
	var out, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &stderr
	if err := tether.Start(cmd); err != nil {
		return "", err
	}
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	err = cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = &Failure{Args: cmd.Args[1:], Code: exit.ExitCode(), Stderr: stderr.String()}
	}
	return out.String(), err
}
