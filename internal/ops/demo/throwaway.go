package demo

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/chirper/chirper/internal/ops/supervisor"
	"github.com/chirper/chirper/internal/ops/tether"
)

// A Throwaway is "chirper dev" in a temporary folder. It can't outlive this process.
type Throwaway struct {
	Data string
	cmd  *exec.Cmd
	done chan struct{}
}

// Launch runs this binary's "dev", and waits until it is ready. The caller must call Close.
func Launch(ctx context.Context, store string, env []string, out io.Writer) (*Throwaway, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	data, err := os.MkdirTemp("", "chirper-demo")
	if err != nil {
		return nil, err
	}
	kind, _, _ := strings.Cut(store, ":")
	fmt.Fprintf(out, "Starting a throw-away system on %s.\n", kind)

	var stderr strings.Builder
	t := &Throwaway{Data: data, cmd: exec.Command(binary, "dev", "--data", data, "--addr", "127.0.0.1:0", "--no-seed"), done: make(chan struct{})}
	t.cmd.Stderr = &stderr
	t.cmd.Env = append(env, "CHIRPER_STORE="+store) //nolint:gocritic // Unlike a flag, this keeps a password out of ps.
	log, err := t.cmd.StdoutPipe()
	if err == nil {
		err = tether.Start(t.cmd)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(data))
	}

	ready := make(chan struct{})
	go func() {
		defer close(t.done)
		for lines := bufio.NewScanner(log); lines.Scan(); {
			if strings.Contains(lines.Text(), "Chirper is ready") {
				close(ready)
				break
			}
		}
		_, _ = io.Copy(io.Discard, log)
		_ = t.cmd.Wait()
	}()
	select {
	case <-ready:
		return t, nil
	case <-t.done:
	case <-ctx.Done():
	}
	t.Close()
	cause := cmp.Or(strings.TrimPrefix(stderr.String(), supervisor.FailurePrefix), t.cmd.ProcessState.String())
	return nil, cmp.Or(ctx.Err(), fmt.Errorf("the throw-away system didn't start: %s", cause))
}

// Close stops the system and deletes its folder.
func (t *Throwaway) Close() {
	_ = t.cmd.Process.Signal(syscall.SIGTERM)
	<-t.done
	_ = os.RemoveAll(t.Data)
}
