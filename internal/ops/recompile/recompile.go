// Package recompile notices changes to Chirper's source and builds the binary again.
package recompile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/tether"
)

const (
	mainPackage = "./cmd/chirper"
	pollEvery   = 300 * time.Millisecond
)

// A Checkout is a folder of Chirper's source, and what was last seen in it.
type Checkout struct {
	root string
	seen map[string]stamp
}

type stamp struct{ modified, size int64 }

// Find returns the checkout that the working directory is in.
func Find(ctx context.Context) (*Checkout, error) {
	goMod, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return nil, fmt.Errorf("rebuilding needs Go: %w", err)
	}
	c := &Checkout{root: filepath.Dir(strings.TrimSpace(string(goMod)))}
	if _, err := os.Stat(filepath.Join(c.root, mainPackage)); err != nil {
		return nil, errors.New("rebuilding needs the source: run this inside a checkout of Chirper")
	}
	c.seen = c.scan()
	return c, nil
}

// AwaitChange returns once the source differs from when it last returned, and has come to rest.
func (c *Checkout) AwaitChange(ctx context.Context) error {
	for previous := c.seen; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollEvery):
		}
		now := c.scan()
		if !maps.Equal(now, c.seen) && maps.Equal(now, previous) {
			c.seen = now
			return nil
		}
		previous = now
	}
}

// Build replaces binary, or leaves it alone and returns what the compiler said.
func (c *Checkout) Build(ctx context.Context, binary string) error {
	var output strings.Builder
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", binary+".next", mainPackage)
	build.Dir, build.Stdout, build.Stderr, build.WaitDelay = c.root, &output, &output, time.Second
	if err := tether.Run(build); err != nil {
		return fmt.Errorf("%s%w", output.String(), err)
	}
	return os.Rename(binary+".next", binary)
}

// scan stamps every file that goes into the binary. Editors replace files all the time, so one that
// can't be read now is left to the next scan.
func (c *Checkout) scan() map[string]stamp {
	stamps := map[string]stamp{}
	checkout := os.DirFS(c.root)
	_ = fs.WalkDir(checkout, ".", func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case path == ".":
		case entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !entry.IsDir() && isSource(path):
			if info, err := fs.Stat(checkout, path); err == nil {
				stamps[path] = stamp{info.ModTime().UnixNano(), info.Size()}
			}
		}
		return nil
	})
	return stamps
}

func isSource(path string) bool {
	code := strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go")
	return code || path == "go.mod" || strings.HasPrefix(path, "web/dist/")
}
