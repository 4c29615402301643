package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/apidoc"
	"github.com/chirper/chirper/internal/ops/scaffold"
)

func newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "new service NAME",
		Short:   "Write a small service of your own, as a Go module",
		Long:    "Write a small service of your own, as a Go module: one entity, one projection, two routes and their tests.",
		Example: "  chirper new service notes\n  chirper dev --with notes",
	}
	flags := cmd.Flags()
	dir := flags.String("dir", "", "the folder to write to (default NAME)")
	module := flags.String("module", "", "the module's path (default example.com/NAME)")
	replace := flags.String("replace", "", "the checkout of Chirper that go.mod points to (default the one that this runs in, or was built from)")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || tidy(args[0]) != "service" {
			return withHelp(cmd, errors.New(`write "chirper new service NAME"`))
		}
		return takes("service", "NAME")(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		name := tidy(args[1])
		if err := checkServiceName(name); err != nil {
			return err
		}
		if apidoc.IsBuiltInPrefix("/api/" + name) {
			return fmt.Errorf("there are built-in routes under /api/%s: choose another name", name)
		}
		service := scaffold.Service{Name: name, Dir: cmp.Or(strings.TrimSpace(*dir), name), Module: cmp.Or(strings.TrimSpace(*module), "example.com/"+name)}
		if service.Checkout, err = scaffold.FindCheckout(strings.TrimSpace(*replace)); err != nil {
			return err
		}
		if err := service.Write(); err != nil {
			return err
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), nextSteps(service))
		return err
	}
	return cmd
}

func nextSteps(s scaffold.Service) string {
	dir := s.Dir
	if regexp.MustCompile(`[^\w./-]`).MatchString(dir) {
		dir = "'" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
	}
	text := fmt.Sprintf("Wrote the service %s to %s. Start reading at main.go.\n\n", s.Name, s.Dir) +
		fmt.Sprintf("  Test it   go -C %s test ./...\n  Run it    chirper dev --with %[1]s --watch\n", dir)
	if absolute, _ := filepath.Abs(s.Dir); tidy(filepath.Base(absolute)) != s.Name {
		text += fmt.Sprintf("\n--with names a service after its folder, so first rename the folder to %s.\n", s.Name)
	}
	return text
}

// A tilde and the name make the service's user id, which has at most 30 characters.
var serviceName = regexp.MustCompile(`^[a-z][a-z0-9]{0,28}$`)

func checkServiceName(name string) error {
	switch {
	case !serviceName.MatchString(name):
		return fmt.Errorf("a service's name is a letter and then up to 28 letters or digits, unlike %q", name)
	case slices.Contains(serviceNames, name) || slices.Contains([]string{"gateway", "console", "cassandra", "dev"}, name):
		return fmt.Errorf("the name %s is taken by a built-in process: choose another", name)
	}
	return nil
}
