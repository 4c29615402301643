package supervisor_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/supervisor"
)

// TestMain turns the test binary into the child when the supervisor runs it.
func TestMain(m *testing.M) {
	if dir := os.Getenv("SUPERVISED_IN"); dir != "" {
		if err := runChild(dir); err != nil {
			fmt.Fprintln(os.Stderr, supervisor.FailurePrefix+err.Error())
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// runChild answers each request with its pid, and prints when it starts to drain. Files in dir make
// it misbehave.
func runChild(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, "refuse")); err == nil {
		return errors.New("the configuration is wrong")
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	socket := os.NewFile(3, "socket")
	listener, err := net.FileListener(socket)
	if err = errors.Join(err, socket.Close()); err != nil {
		return err
	}
	go func() {
		<-ctx.Done()
		_ = listener.Close()
	}()
	for {
		conn, err := listener.Accept()
		if err != nil {
			break
		}
		fmt.Fprint(conn, os.Getpid())
		_ = conn.Close()
	}
	fmt.Println("draining")
	if _, err := os.Stat(filepath.Join(dir, "hang")); err == nil {
		time.Sleep(time.Minute)
	}
	return nil
}

func askPID(ctx context.Context, addr string) (int, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	respond, err := io.ReadAll(conn)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(respond))
}

// A rig is a supervisor of children, and its log.
type rig struct {
	*supervisor.Supervisor
	t   *testing.T
	dir string

	mu  sync.Mutex
	log []string
}

func newRig(t *testing.T, parts ...supervisor.Program) *rig {
	r := &rig{t: t, dir: t.TempDir()}
	r.Supervisor = supervisor.New(func(source, line string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.log = append(r.log, source+" "+line)
	})
	for _, program := range parts {
		program.ReadyTimeout = time.Minute
		program.Command = func(int) *exec.Cmd {
			cmd := exec.Command(os.Args[0])
			cmd.Env = []string{"SUPERVISED_IN=" + r.dir, "GORACE=atexit_sleep_ms=0"}
			return cmd
		}
		program.Ready = func(ctx context.Context, addr string) error {
			_, err := askPID(ctx, addr)
			return err
		}
		r.Add(program)
	}
	t.Cleanup(r.Shutdown)
	return r
}

func (r *rig) do(action supervisor.Action, target string) []supervisor.Status {
	r.t.Helper()
	list, err := r.Do(r.t.Context(), action, target)
	if err != nil {
		r.t.Fatalf("%s %s: %v", action, target, err)
	}
	return list
}

func (r *rig) misbehave(how string) {
	r.t.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, how), nil, 0o600); err != nil {
		r.t.Fatal(err)
	}
}

// lines returns the lines of the log that contain any of the phrases.
func (r *rig) lines(phrases ...string) (found []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, line := range r.log {
		if slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) }) {
			found = append(found, line)
		}
	}
	return found
}
