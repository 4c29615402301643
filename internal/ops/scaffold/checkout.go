package scaffold

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

const chirperModule = "github.com/chirper/chirper"

var (
	isChirper   = regexp.MustCompile(`(?m)^module ` + regexp.QuoteMeta(chirperModule) + `\s*$`)
	goVersion   = regexp.MustCompile(`(?m)^go \S+`)
	requirement = regexp.MustCompile(`(?m)^(?:require |\t)(\S+ v\S+)`)
)

// A Checkout is a folder with Chirper's source.
type Checkout struct {
	dir          string
	goMod, goSum []byte
}

// FindCheckout returns the checkout in dir. If dir is empty, it is the one around the working directory,
// or else the one that this program was built from or lies in.
func FindCheckout(dir string) (Checkout, error) {
	if dir != "" {
		checkout, err := readCheckout(dir)
		if err != nil {
			err = fmt.Errorf("--replace %s is not a checkout of Chirper: %w", dir, err)
		}
		return checkout, err
	}
	working, _ := os.Getwd()
	_, source, _, _ := runtime.Caller(0) // It is no absolute path after a build with -trimpath.
	binary, _ := os.Executable()
	for _, dir := range []string{working, source, binary} {
		for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if checkout, err := readCheckout(dir); err == nil {
				return checkout, nil
			}
		}
	}
	return Checkout{}, errors.New("a new service builds against a checkout of Chirper, and none was found: clone one, and name its folder with --replace")
}

func readCheckout(dir string) (c Checkout, err error) {
	if c.dir, err = filepath.Abs(dir); err != nil {
		return c, err
	}
	if c.goMod, err = os.ReadFile(filepath.Join(dir, "go.mod")); err != nil {
		return c, err
	}
	if !isChirper.Match(c.goMod) {
		return c, errors.New("its go.mod is that of another module")
	}
	c.goSum, err = os.ReadFile(filepath.Join(dir, "go.sum"))
	return c, err
}

// goModFor returns a go.mod that requires all that the checkout does. With that and the checkout's go.sum,
// the module builds with no "go mod tidy", which would need the network.
func (c Checkout) goModFor(module string) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, "module %s\n\n%s\n\nrequire %s v0.0.0\n\n", module, goVersion.Find(c.goMod), chirperModule)
	dir := c.dir
	if regexp.MustCompile(`[^\w./-]`).MatchString(dir) {
		dir = strconv.Quote(dir)
	}
	fmt.Fprintf(&text, "replace %s => %s\n\nrequire (\n", chirperModule, dir)
	for _, match := range requirement.FindAllSubmatch(c.goMod, -1) {
		fmt.Fprintf(&text, "\t%s // indirect\n", match[1])
	}
	return []byte(text.String() + ")\n")
}
