package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

func eraseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "erase ID...",
		Short: "Erase accounts for good, with no grace period",
		Long: `Erase accounts for good, with no grace period. It returns at once: "chirper users show" tells when all
services are done. An account that is erased already is erased again, as is needed after a restore.`,
		Example: "  chirper users erase wren\n  chirper users erase --force $(cat erased.txt)",
	}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	force := cmd.Flags().Bool("force", false, "also erase and reserve an id that nobody has, such as that of a user who signed up after a backup")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ids := strings.Fields(strings.Join(args, " ")) // A file's lines may come as one argument.
		if len(ids) == 0 {
			return withHelp(cmd, errors.New("ID is missing"))
		}
		var refusals []error // One unknown id must not spare the rest.
		for _, id := range ids {
			err := system.printAccount(cmd.Context(), http.MethodPost, id, fmt.Sprint("/erase?force=", *force), *asJSON)
			switch {
			case problem.Is(err, problem.NotFound):
				refusals = append(refusals, fmt.Errorf("%w: check the id, or add --force to reserve it", err))
			case problem.Is(err, problem.Invalid):
				refusals = append(refusals, fmt.Errorf("%.60q: %w", id, err))
			case err != nil:
				return errors.Join(append(refusals, fmt.Errorf("stopped at %s: %w", id, err))...)
			}
		}
		return errors.Join(refusals...)
	}
	return cmd
}

func erasedCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "erased", Short: "Print the ids of the erased accounts, one to a line", Args: takes()}
	system := targetOf(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for last := ""; ; {
			var ids []string
			if err := system.call(cmd.Context(), http.MethodGet, system.url, kit.NextPage("/api/operator/erased", last, kit.ByID.Max), &ids); err != nil || len(ids) == 0 {
				return err
			}
			fmt.Println(strings.Join(ids, "\n"))
			last = ids[len(ids)-1]
		}
	}
	return cmd
}

func participantsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "participants", Short: "List the services that every erasure waits for", Args: takes()}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return system.printParticipants(cmd.Context(), http.MethodGet, "", *asJSON)
	}
	return cmd
}

func retireCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retire PARTICIPANT",
		Short: "Stop waiting for a service that is gone for good",
		Long: `Stop waiting for a service that is gone for good. Its data is then yours to destroy. If it ever runs
again, it takes part again, and erases the accounts that it missed.`,
		Args: takes("PARTICIPANT"),
	}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if strings.Trim(args[0], " .") == "" {
			return withHelp(cmd, errors.New("PARTICIPANT is missing"))
		}
		return system.printParticipants(cmd.Context(), http.MethodDelete, "/"+url.PathEscape(tidy(args[0])), *asJSON)
	}
	return cmd
}

func (t *target) printParticipants(ctx context.Context, method, name string, asJSON bool) error {
	type participant struct {
		Name string `json:"name"`
		Up   bool   `json:"up"`
	}
	var list []participant
	if err := t.call(ctx, method, t.url, "/api/operator/participants"+name, &list); err != nil {
		return err
	}
	return report(asJSON, list, "PARTICIPANT\tSTATE", func(p participant) string {
		if p.Up {
			return p.Name + "\tup"
		}
		return p.Name + "\tdown"
	})
}

// eraseAfter is the flag of dev and serve.
type eraseAfter time.Duration

func (d *eraseAfter) addFlag(flags *pflag.FlagSet) {
	*d = eraseAfter(kit.DefaultGracePeriod)
	flags.Var(d, "erase-after", "the grace period: how long a deleted account or chirp is kept before it is erased")
}

func (d *eraseAfter) Set(typed string) error {
	period, err := time.ParseDuration(strings.ReplaceAll(tidy(typed), " ", ""))
	if err != nil || period < 0 {
		return errors.New("give hours, minutes or seconds, such as 720h for 30 days")
	}
	*d = eraseAfter(max(period, time.Nanosecond)) // To the kit, zero means the default.
	return nil
}

func (d *eraseAfter) String() string { return time.Duration(*d).String() }
func (*eraseAfter) Type() string     { return "duration" }
