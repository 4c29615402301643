// Package tether starts processes that can't outlive this one, even if it is killed with SIGKILL.
//
// Children join the process group of a guard: a shell that waits on a pipe which only this process
// holds open. However this process ends, the kernel closes the pipe and the guard kills the group.
// That needs no help from the children, so it works on a frozen one and on a JVM.
//
// The group also keeps a terminal's Ctrl-C from the children, so their parent can stop them in order.
package tether

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// The kernel sends SIGHUP to a group that loses its parent while a member is frozen.
const guardScript = `trap '' HUP; read _; kill -s KILL 0`

// guardPipe is a variable of the package because the garbage collector closes a pipe that it frees.
var guardPipe io.Closer //nolint:unused // Held, never read.

var guardGroup = sync.OnceValues(func() (group int, err error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if guardPipe, err = guard.StdinPipe(); err != nil {
		return 0, err
	}
	if err := guard.Start(); err != nil {
		return 0, err
	}
	return guard.Process.Pid, nil
})

// Start is cmd.Start for a process that ends, with all its descendants, when this one does.
func Start(cmd *exec.Cmd) error {
	group, err := guardGroup()
	if err != nil {
		return fmt.Errorf("start the guard against orphans: %w", err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	return cmd.Start()
}

// Run is Start, then cmd.Wait.
func Run(cmd *exec.Cmd) error {
	if err := Start(cmd); err != nil {
		return err
	}
	return cmd.Wait()
}
