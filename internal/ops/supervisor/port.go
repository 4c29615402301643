package supervisor

import (
	"errors"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// A Port is where the processes of a program listen: [FreePorts], a [SharedPort] or [OwnPorts].
//
// With the first two the supervisor opens the socket and the child inherits it as descriptor 3, so
// the address is known from the start and nobody can take it in between.
type Port interface {
	// open returns the address of a new process, and any socket for it to inherit.
	open() (addr string, inherit []*os.File, err error)
	// release says that no process is going to accept connections for now.
	release()
}

// FreePorts gives each process a new loopback port, so a replacement can run beside the original.
type FreePorts struct{}

func (FreePorts) open() (string, []*os.File, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	defer listener.Close()
	return inheritable(listener)
}

func (FreePorts) release() {}

// A SharedPort is one socket that passes from a process to its replacement. Connections wait in its
// backlog meanwhile, so a recycle refuses none. It suits a program with a single instance.
type SharedPort struct {
	addr     string
	listener net.Listener
}

// Share takes over a listener. After a kill or a stop, the same address is opened again.
func Share(listener net.Listener) *SharedPort {
	return &SharedPort{addr: listener.Addr().String(), listener: listener}
}

func (p *SharedPort) open() (addr string, inherit []*os.File, err error) {
	if p.listener == nil {
		if p.listener, err = net.Listen("tcp", p.addr); err != nil {
			return "", nil, err
		}
	}
	return inheritable(p.listener)
}

// release closes the socket, since clients should be refused at once, not wait for nobody.
func (p *SharedPort) release() {
	if p.listener != nil {
		_ = p.listener.Close()
		p.listener = nil
	}
}

// OwnPorts are the fixed addresses, one for each instance, of a program that listens by itself. A
// replacement can start only after the original has ended.
type OwnPorts []string

func (p OwnPorts) open() (string, []*os.File, error) { return p[0], nil, nil }

func (OwnPorts) release() {}

// portOf returns the port of one instance.
func portOf(port Port, instance int) Port {
	if own, ok := port.(OwnPorts); ok {
		return own[instance-1 : instance]
	}
	return port
}

// inheritable copies a listener's descriptor. TCPListener.File won't do: passing its result to a
// child makes the socket blocking, also for the process that is still accepting on it.
func inheritable(listener net.Listener) (addr string, inherit []*os.File, err error) {
	raw, err := listener.(*net.TCPListener).SyscallConn()
	if err != nil {
		return "", nil, err
	}
	var copied int
	var copyErr error
	err = raw.Control(func(fd uintptr) { copied, copyErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err = errors.Join(err, copyErr); err != nil {
		return "", nil, err
	}
	return listener.Addr().String(), []*os.File{os.NewFile(uintptr(copied), "listener")}, nil
}
