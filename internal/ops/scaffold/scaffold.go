// Package scaffold writes the module of a new service. Its template is the program in notes/, which is
// compiled, linted and tested with the rest of Chirper.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
)

const templateName = "notes"

//go:embed notes
var template embed.FS

// A Service is what to write.
type Service struct {
	Name     string
	Dir      string
	Module   string // the path in its go.mod
	Checkout Checkout
}

var modulePath = regexp.MustCompile(`^[a-z0-9]([\w.-]*\w)?(/\w([\w.~-]*\w)?)*$`)

// Write writes all the files. If one of them exists, or the writing fails, it leaves none.
func (s Service) Write() (err error) {
	if !modulePath.MatchString(s.Module) || s.Module == chirperModule {
		return fmt.Errorf("--module takes a module path of your own, such as example.com/%s, unlike %q", s.Name, s.Module)
	}
	files, err := s.files()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o777); err != nil {
		return fmt.Errorf("%w: choose another folder with --dir", err)
	}
	var written []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		name, content := filepath.Join(s.Dir, name), files[name]
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			written = append(written, name)
			_, err = file.Write(content)
			err = errors.Join(err, file.Close())
		}
		if errors.Is(err, fs.ErrExist) {
			err = fmt.Errorf("%s exists, so nothing was written: choose another name, or another folder with --dir", name)
		}
		if err != nil {
			for _, name := range written {
				_ = os.Remove(name)
			}
			return err
		}
	}
	return nil
}

func (s Service) files() (map[string][]byte, error) {
	files := map[string][]byte{"go.mod": s.Checkout.goModFor(s.Module), "go.sum": s.Checkout.goSum}
	names, err := fs.Glob(template, templateName+"/*.go")
	for _, name := range names {
		source, _ := template.ReadFile(name) // It is embedded.
		// Formatting again aligns what the other name has shifted.
		if files[path.Base(name)], err = format.Source(bytes.ReplaceAll(source, []byte(templateName), []byte(s.Name))); err != nil {
			break
		}
	}
	return files, err
}
