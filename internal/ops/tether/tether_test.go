package tether_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/tether"
)

// TestMain turns the test binary into the parent that gets killed.
func TestMain(m *testing.M) {
	if os.Getenv("TETHER_PARENT") == "" {
		m.Run()
		return
	}
	// Like a JVM that hangs on its way out, the child and its own child ignore polite signals.
	child := exec.Command("/bin/sh", "-c", `trap '' HUP TERM; sleep 90 & echo $$; wait`)
	child.Stdout = os.Stdout
	if err := tether.Run(child); err != nil {
		panic(err)
	}
}

func TestDescendantsEndWhenTheParentIsKilled(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"running": syscall.SIGCONT, "frozen": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			output, input, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer output.Close()
			parent := exec.Command(os.Args[0])
			parent.Env, parent.Stdout = append(os.Environ(), "TETHER_PARENT=1"), input
			if err := parent.Start(); err != nil {
				t.Fatal(err)
			}
			_ = input.Close()
			_ = output.SetReadDeadline(time.Now().Add(30 * time.Second))
			var child int
			if _, err := fmt.Fscanln(output, &child); err != nil {
				t.Fatal(err)
			}

			_ = syscall.Kill(child, signal)
			_ = parent.Process.Kill()
			_ = parent.Wait()

			// The pipe ends when the last process that holds it is gone.
			if _, err := io.ReadAll(output); err != nil {
				_ = syscall.Kill(child, syscall.SIGKILL)
				t.Errorf("a descendant lives on: %v", err)
			}
		})
	}
}
