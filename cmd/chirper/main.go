// Chirper is a small event-sourced social network, and the tools to run it, break it and check it.
//
// Start with "chirper dev". In the source, services.go wires the services and serve.go runs one. The other
// files are commands and their flags, with the work itself in internal/ops.
package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/process"
)

func main() { process.Main(rootCommand().ExecuteContext) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "chirper",
		Short: "A small event-sourced social network to run, break and read",
		Long: `Chirper is a small event-sourced social network to run, break and read. Start with "chirper dev".

Every flag can be set in the environment: --write-rate is CHIRPER_WRITE_RATE.`,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return process.ReadEnvironment(cmd.Flags()) },
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetFlagErrorFunc(withHelp)

	cobra.EnableCommandSorting = false
	cobra.EnableCaseInsensitive = true
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Run", devCommand(), serveCommand())
	group("Build on it", newCommand())
	group("Break and fix", append(actionCommands(), setCommand())...)
	group("Show and prove", demoCommand(), chaosCommand(), benchCommand())
	group("Inspect", psCommand(), consumersCommand(), tailCommand(), verifyCommand(), tokenCommand())
	group("Look after users and keys", usersCommand(), secretCommand())
	group("Move and back up", exportCommand(), importCommand(), restoreCommand(), replaceCommand())
	return root
}

func withHelp(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w: see \"%s --help\"", err, cmd.CommandPath())
}

// needsCommand runs a command that only groups others.
func needsCommand(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return withHelp(cmd, fmt.Errorf("there is no command %q", args[0]))
	}
	return cmd.Help()
}

// takes checks that a command has exactly the arguments named.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return withHelp(cmd, fmt.Errorf("%s is missing", names[len(args)]))
		case len(args) > len(names):
			return withHelp(cmd, fmt.Errorf("unexpected argument %q", args[len(names)]))
		}
		return nil
	}
}

// takesOrNone is takes for a command that also works with no arguments.
func takesOrNone(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		return takes(names...)(cmd, args)
	}
}

// tidy makes case and outer spaces not matter in a name.
func tidy(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
