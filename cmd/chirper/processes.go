package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/ops/supervisor"
)

func psCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ps", Short: "List the processes", Args: takes()}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var list []supervisor.Status
		if err := system.call(cmd.Context(), http.MethodGet, cmp.Or(system.control, system.url), supervisor.Path, &list); err != nil {
			return err
		}
		return reportProcesses(*asJSON, list)
	}
	return cmd
}

func actionCommands() []*cobra.Command {
	return []*cobra.Command{
		actionCommand(supervisor.Kill, "End a process with SIGKILL; it stays down"),
		actionCommand(supervisor.Stop, "Let a process finish its work and exit; it stays down"),
		actionCommand(supervisor.Start, "Start a process, and wait until it is up"),
		actionCommand(supervisor.Recycle, "Replace instances one by one (a rolling restart)"),
		actionCommand(supervisor.Freeze, "Suspend a process with SIGSTOP"),
		actionCommand(supervisor.Thaw, "Resume a frozen process with SIGCONT"),
	}
}

func actionCommand(action supervisor.Action, short string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   string(action) + " NAME[/N]",
		Short: short,
		Long:  short + ".\n\nNAME is a service, the gateway or the database, as \"chirper ps\" lists them. N is one of its instances, counted from 1; a bare name means all.",
		Args:  takes("NAME"),
	}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, _, _ := strings.Cut(args[0], "/")
		if tidy(name) == "gateway" && system.control == "" && action != supervisor.Start && action != supervisor.Thaw {
			return fmt.Errorf("the gateway can't %s itself: use --data in place of --url", action)
		}
		if strings.Trim(name, " .") == "" {
			return withHelp(cmd, errors.New("NAME is missing"))
		}
		path := supervisor.Path + "/" + string(action) + "/" + url.PathEscape(tidy(args[0]))
		var list []supervisor.Status
		if err := system.call(cmd.Context(), http.MethodPost, cmp.Or(system.control, system.url), path, &list); err != nil {
			return err
		}
		return reportProcesses(*asJSON, list)
	}
	return cmd
}

func reportProcesses(asJSON bool, list []supervisor.Status) error {
	return report(asJSON, list, "PROCESS\tSTATE\tPID\tADDRESS", func(s supervisor.Status) string {
		pid := "-"
		if s.PID != 0 {
			pid = strconv.Itoa(s.PID)
		}
		return fmt.Sprintf("%s/%d\t%s\t%s\t%s", s.Service, s.Instance, s.State, pid, cmp.Or(s.Addr, "-"))
	})
}
