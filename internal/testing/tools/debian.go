package tools

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// unpackDebian has apt download packages, and whatever they need that this machine lacks. They
// are only unpacked, and apt keeps its lists in the same folder, so the system stays as it is.
func unpackDebian(ctx context.Context, folder string, names ...string) error {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return errors.New("it can only be fetched on Debian")
	}
	state := filepath.Join(folder, "apt")
	defer os.RemoveAll(state)
	if err := errors.Join(os.MkdirAll(state+"/lists/partial", 0o750), os.MkdirAll(state+"/archives/partial", 0o750)); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"update"},
		append([]string{"install", "--yes", "--download-only", "--reinstall", "--no-install-recommends"}, names...),
	} {
		apt := exec.CommandContext(ctx, "apt-get", "-o", "Dir::State::Lists="+state+"/lists", "-o", "Dir::Cache="+state, "-o", "Debug::NoLocking=true")
		apt.Args = append(apt.Args, args...)
		if err := run(apt); err != nil {
			return err
		}
	}
	packages, err := os.ReadDir(state + "/archives")
	for _, file := range packages {
		if filepath.Ext(file.Name()) == ".deb" {
			err = errors.Join(err, run(exec.CommandContext(ctx, "dpkg-deb", "--extract", state+"/archives/"+file.Name(), folder)))
		}
	}
	return err
}
