package tools

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// The Go programs must build with the Go that go.mod names.
const (
	natsVersion       = "v2.12.15"
	composeVersion    = "v5.0.2"
	websocketsVersion = "17.4"
)

// All lists the tools.
var All = []Tool{Chromium, Compose, NATS, Nginx, Python, SeaweedFS}

// Chromium is the headless shell if there is one, which draws no window and so costs far less.
var Chromium = Tool{
	Name: "chromium", Suite: "browser",
	installed: []string{
		"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	},
	probe:   []string{"--version"},
	program: "chromium", fetch: unpackChromium,
}

// Compose only reads the Compose file, so it needs no Docker engine. Version 1 fails the probe.
var Compose = Tool{
	Name: "docker-compose", Suite: "deploy",
	installed: []string{"docker compose", "docker-compose"},
	probe:     []string{"version", "--format", "json"},
	program:   "bin/docker-compose", fetch: fetchCompose,
}

// NATS is its server. Debian's is not on a user's PATH.
var NATS = Tool{
	Name: "nats-server-" + natsVersion, Suite: "examples",
	installed: []string{"nats-server", "/usr/sbin/nats-server"},
	probe:     []string{"--version"},
	program:   "nats-server", fetch: goInstall("github.com/nats-io/nats-server/v2@" + natsVersion),
}

// Nginx ends TLS in front of a gateway. Debian's is not on a user's PATH.
var Nginx = Tool{
	Name: "nginx", Suite: "browser",
	installed: []string{"nginx", "/usr/sbin/nginx"},
	probe:     []string{"-v"},
	program:   "usr/sbin/nginx",
	fetch:     func(ctx context.Context, folder string) error { return unpackDebian(ctx, folder, "nginx") },
}

// Python has the websockets library. Debian installs libraries only for the system's own Python.
var Python = Tool{
	Name: "python-websockets-" + websocketsVersion, Suite: "examples",
	installed: []string{"python3", "/usr/bin/python3"},
	probe:     []string{"-c", "import websockets"},
	program:   "bin/python", fetch: makeVenv,
}

// SeaweedFS is an S3 server.
var SeaweedFS = Tool{
	Name: "seaweedfs", Suite: "pictures",
	installed: []string{"weed"},
	probe:     []string{"version"},
	program:   "bin/weed",
	fetch:     func(ctx context.Context, folder string) error { return condaCreate(ctx, folder, "seaweedfs") },
}

func condaCreate(ctx context.Context, folder, pkg string) error {
	if err := os.Remove(folder); err != nil { // It wants to make the folder itself.
		return err
	}
	return run(exec.CommandContext(ctx, "micromamba", "create", "--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge", pkg))
}

func goInstall(pkg string) func(context.Context, string) error {
	return func(ctx context.Context, folder string) error {
		install := exec.CommandContext(ctx, "go", "install", pkg)
		install.Env = append(install.Environ(), "GOBIN="+folder, "CGO_ENABLED=0")
		return run(install)
	}
}

// fetchCompose takes conda-forge's build if it can, because compiling Compose takes minutes.
func fetchCompose(ctx context.Context, folder string) error {
	if _, err := exec.LookPath("micromamba"); err == nil {
		return condaCreate(ctx, folder, "docker-compose")
	}
	bin := filepath.Join(folder, "bin")
	if err := goInstall("github.com/docker/compose/v5/cmd@"+composeVersion)(ctx, bin); err != nil {
		return err
	}
	return os.Rename(filepath.Join(bin, "cmd"), filepath.Join(bin, "docker-compose"))
}

func makeVenv(ctx context.Context, folder string) error {
	if err := run(exec.CommandContext(ctx, "python3", "-m", "venv", folder)); err != nil {
		return err
	}
	return run(exec.CommandContext(ctx, filepath.Join(folder, "bin/python"), "-m", "pip", "install", "websockets=="+websocketsVersion))
}
