package tools

import (
	"context"
	"errors"
	"os"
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

func unpackChromium(ctx context.Context, folder string) error {
	return errors.Join(
		unpackDebian(ctx, folder, "chromium-headless-shell", "chromium-common", "fonts-dejavu-core", "fonts-noto-color-emoji"),
		os.WriteFile(filepath.Join(folder, "fonts.conf"), []byte(fonts), 0o600),
		os.WriteFile(filepath.Join(folder, "chromium"), []byte(launcher), 0o700))
}
