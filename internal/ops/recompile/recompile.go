// Package recompile builds a Go program, and notices when its source changes.
package recompile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/tether"
)

// A Program is a main package on disk.
type Program struct {
	dir    string
	inputs inputs           // what to watch
	seen   map[string]stamp // by path; nil until Watch
}

// Open checks that a folder holds a main package in a module.
func Open(ctx context.Context, dir string) (*Program, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, os.ErrNotExist):
		return nil, errors.New("there is no such folder")
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, errors.New("it is a file: name the folder of the program")
	}
	if root, err := moduleRoot(ctx, dir); err != nil {
		return nil, err
	} else if root == "" {
		return nil, errors.New("it is not in a Go module, since it has no go.mod")
	}
	p := &Program{dir: dir}
	name, err := p.runGo(ctx, "list", "-e", "-find", "-f", "{{if or .GoFiles .CgoFiles .InvalidGoFiles}}{{or .Name \"main\"}}{{end}}", ".")
	switch name = strings.TrimSpace(name); {
	case err != nil:
		return nil, err
	case name == "":
		return nil, errors.New("it has no Go files: name the folder of the main package")
	case name != "main":
		return nil, fmt.Errorf("it holds the package %s, which is not a program: name the folder of the main package", name)
	}
	return p, nil
}

// Chirper returns the chirper command of the checkout that the working directory is in.
func Chirper(ctx context.Context) (*Program, error) {
	root, err := moduleRoot(ctx, ".")
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(root, "cmd", "chirper")
	if _, err := os.Stat(dir); err != nil || root == "" {
		return nil, errors.New("rebuilding needs the source: run this inside a checkout of Chirper")
	}
	return &Program{dir: dir}, nil
}

// moduleRoot is empty if dir is in no module.
func moduleRoot(ctx context.Context, dir string) (string, error) {
	goMod, err := (&Program{dir: dir}).runGo(ctx, "env", "GOMOD")
	if goMod = strings.TrimSpace(goMod); err != nil || goMod == "" || goMod == os.DevNull {
		return "", err
	}
	return filepath.Dir(goMod), nil
}

// Build replaces binary. If it fails, it leaves binary alone, and the error has the compiler's output.
func (p *Program) Build(ctx context.Context, binary string) error {
	if _, err := p.runGo(ctx, "build", "-buildvcs=false", "-o", binary+".next", "."); err != nil {
		return err
	}
	return os.Rename(binary+".next", binary)
}

func (p *Program) runGo(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = p.dir, &stdout, &stderr, time.Second
	switch err := tether.Run(cmd); {
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("building needs Go: %w", err)
	case stderr.Len() == 0:
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return "", errors.New(strings.TrimSpace(stderr.String()))
}
