package recompile

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/retry"
)

const pollInterval = 300 * time.Millisecond

// inputs are what a program is built from, other than the module cache, which never changes.
type inputs struct {
	modules  map[string]bool // the folders of its own module, and of any that go.mod replaces with a folder
	embedded map[string]bool
}

type stamp struct{ modified, size int64 }

// Watch notes the present state of the source, for AwaitChange.
func (p *Program) Watch(ctx context.Context) error {
	p.inputs, p.seen = inputs{map[string]bool{}, map[string]bool{}}, map[string]stamp{}
	return p.findInputs(ctx)
}

// AwaitChange returns once the source differs from when it last returned, and has stopped changing.
func (p *Program) AwaitChange(ctx context.Context) error {
	for previous := p.seen; retry.Pause(ctx, pollInterval); {
		now := p.scan()
		if !maps.Equal(now, p.seen) && maps.Equal(now, previous) {
			_ = p.findInputs(ctx) // The change may have added some. If it broke go.mod, the build says so.
			return ctx.Err()
		}
		previous = now
	}
	return ctx.Err()
}

func (p *Program) findInputs(ctx context.Context) error {
	defer func() { p.seen = p.scan() }()
	list, err := p.runGo(ctx, "list", "-e", "-deps", "-buildvcs=false", "-json=Dir,Module,EmbedFiles", ".")
	for packages := json.NewDecoder(strings.NewReader(list)); err == nil && packages.More(); {
		var pkg struct {
			Dir        string
			EmbedFiles []string
			Module     struct {
				Dir     string
				Main    bool
				Replace *struct{ Version string }
			}
		}
		err = packages.Decode(&pkg)
		if m := pkg.Module; m.Main || m.Replace != nil && m.Replace.Version == "" {
			p.inputs.modules[m.Dir] = true
			for _, file := range pkg.EmbedFiles {
				p.inputs.embedded[filepath.Join(pkg.Dir, file)] = true
			}
		}
	}
	return err
}

// scan stamps every input. Editors replace files all the time, so one that can't be read now is left to
// the next scan.
func (p *Program) scan() map[string]stamp {
	stamps := map[string]stamp{}
	add := func(path string) {
		if info, err := os.Stat(path); err == nil {
			stamps[path] = stamp{info.ModTime().UnixNano(), info.Size()}
		}
	}
	for path := range p.inputs.embedded {
		add(path)
	}
	for root := range p.inputs.modules {
		_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, _ error) error {
			switch {
			case path == ".":
			case entry.IsDir() && !inModule(filepath.Join(root, path)):
				return fs.SkipDir
			case !entry.IsDir() && isSource(entry.Name()):
				add(filepath.Join(root, path))
			}
			return nil
		})
	}
	return stamps
}

// inModule reports whether a folder can hold packages of the module around it.
func inModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	name := filepath.Base(dir)
	return err != nil && name != "node_modules" && !strings.HasPrefix(name, ".")
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") || name == "go.mod" || name == "go.sum"
}
