package chaos

import "golang.org/x/sys/unix"

const canFillDisk = true

// fillDisk has the kernel refuse a process's every write to a file. Unlike a small file system, that needs no
// root, and takes no space from anyone.
func fillDisk(pid int) (free func() error, err error) {
	var before unix.Rlimit
	if err = unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &before); err == nil {
		err = unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: before.Max}, nil)
	}
	return func() error { return unix.Prlimit(pid, unix.RLIMIT_FSIZE, &before, nil) }, err
}
