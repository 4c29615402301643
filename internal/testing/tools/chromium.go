package tools

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// launcher runs the unpacked browser with the unpacked libraries and fonts.
const launcher = `#!/bin/sh
here=$(dirname "$0")
for libraries in "$here"/lib/*-linux-* "$here"/usr/lib/*-linux-* "$here"/usr/lib/*-linux-*/pulseaudio; do
	LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
done
export LD_LIBRARY_PATH FONTCONFIG_FILE="$here/fonts.conf"
exec "$here/usr/lib/chromium/chromium-headless-shell" "$@"
`

const fonts = `<fontconfig>
	<include ignore_missing="yes">/etc/fonts/fonts.conf</include>
	<dir prefix="relative">usr/share/fonts</dir>
	<cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`

// unpackChromium has apt download Debian's build, and whatever it needs that this machine lacks. The
// packages are only unpacked, and apt keeps its lists in the same folder, so the system stays as it is.
func unpackChromium(ctx context.Context, folder string) error {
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
		{"install", "--yes", "--download-only", "--reinstall", "--no-install-recommends",
			"chromium-headless-shell", "chromium-common", "fonts-dejavu-core", "fonts-noto-color-emoji"},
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
	return errors.Join(err,
		os.WriteFile(filepath.Join(folder, "fonts.conf"), []byte(fonts), 0o600),
		os.WriteFile(filepath.Join(folder, "chromium"), []byte(launcher), 0o700))
}
