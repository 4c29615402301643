// Package supervisor runs the programs of a system as child processes, and lets an operator kill,
// freeze and restart them. A process that dies by itself is restarted; what an operator took down stays down.
//
// A [Program] has numbered instances. An instance keeps its number when its process is replaced.
package supervisor

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/problem"
)

// A Program is a program to keep running.
type Program struct {
	Name      string
	Instances int
	Port      Port

	// Command returns a new command for an instance. Instances count from 1.
	Command func(instance int) *exec.Cmd
	// Front, if set, puts something such as a proxy before a process that is about to start at addr.
	// It may amend the command. Its remove is called when the process has ended.
	Proxy func(instance int, cmd *exec.Cmd, addr string) (remove func(), err error)
	// Ready succeeds once the process at addr can serve, and otherwise says why it can't.
	Ready func(ctx context.Context, addr string) error
	// ReadyTimeout is how long an operator's start or recycle waits for one process to be ready.
	ReadyTimeout time.Duration
	// StopLast is for a program that the others need while they drain.
	StopLast bool
}

// A Supervisor runs nothing until it is told to Boot.
type Supervisor struct {
	print     func(source, line string)
	instances []*instance
}

// New returns a supervisor that prints each line of its children's output, and its own remarks.
func New(printLine func(source, line string)) *Supervisor {
	return &Supervisor{print: printLine}
}

// Add registers a program. It must come before any other call.
func (s *Supervisor) Add(program Program) {
	for number := 1; number <= program.Instances; number++ {
		s.instances = append(s.instances, newInstance(program, number, s.print))
	}
}

// Shutdown drains every process, and starts none afterwards.
func (s *Supervisor) Shutdown() {
	for _, in := range s.instances {
		in.beginShutdown()
	}
	for _, last := range []bool{false, true} {
		var stopping sync.WaitGroup
		for _, in := range s.instances {
			if in.program.StopLast == last {
				stopping.Go(func() { in.takeDown((*process).drain) })
			}
		}
		stopping.Wait()
	}
}

// find returns the instances that NAME or NAME/N means. Case and spaces don't matter.
func (s *Supervisor) find(target string) ([]*instance, error) {
	name, number, numbered := strings.Cut(strings.ToLower(target), "/")
	name, number = strings.TrimSpace(name), strings.TrimSpace(number)

	var found []*instance
	var names []string
	for _, in := range s.instances {
		if in.number == 1 {
			names = append(names, in.program.Name)
		}
		if in.program.Name == name {
			found = append(found, in)
		}
	}
	if found == nil {
		return nil, problem.New(problem.NotFound, "no process is named %q: choose from %s", name, strings.Join(names, ", "))
	}
	if !numbered {
		return found, nil
	}
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(found) {
		return nil, problem.New(problem.NotFound, "%s has no instance %q: they count from 1 to %d", name, number, len(found))
	}
	return found[n-1 : n], nil
}
