package main

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/operator"
)

func consumersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "consumers [pause|resume|skip|rebuild NAME]",
		Short: "List the consumers and their lag, or send one a control command",
		Long: `List the consumers and their lag, or send one a control command. Its effect survives a restart.

  pause, resume   stop applying events; start again
  skip            skip the events that it fails on, and record which
  rebuild         fill new tables from the first event, while the old ones serve`,
		Example: "  chirper consumers pause chirp/like-counts",
		Args:    takesOrNone("COMMAND", "NAME"),
	}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		method, path := http.MethodGet, "/api/operator/consumers"
		if len(args) > 0 {
			service, name, _ := strings.Cut(args[1], "/")
			for _, segment := range []string{args[0], service, name} {
				if strings.Trim(segment, " .") == "" {
					return fmt.Errorf(`give a command and a name such as chirp/like-counts, not %q and %q: "chirper consumers" lists the names`, args[0], args[1])
				}
				method, path = http.MethodPost, path+"/"+url.PathEscape(segment)
			}
		}
		var list []operator.Consumer
		if err := system.call(cmd.Context(), method, system.url, path, &list); err != nil {
			return err
		}
		return report(*asJSON, list, "CONSUMER\tLOG\tSTATE\tLAG\tOFFSETS\tOWNER\tKIND\t", func(c operator.Consumer) string {
			owners := strings.Join(slices.Compact(slices.Sorted(maps.Values(c.Owners))), ",")
			return fmt.Sprintf("%s\t%s\t%s\t%d\t%s\t%s\t%s\t%s", c.Name, c.Log, c.State, c.Lag, cmp.Or(c.Offsets.String(), "-"), cmp.Or(owners, "-"), cmp.Or(c.Kind, "-"), remarks(c))
		})
	}
	return cmd
}

func remarks(c operator.Consumer) string {
	var all []string
	if c.Error != "" {
		all = append(all, c.Error)
	} else if last := c.LastError; last != nil {
		all = append(all, fmt.Sprintf("last error, %s ago: %s", time.Since(last.Time).Round(time.Second), last.Error))
	}
	if r := c.Restarted; r != nil {
		all = append(all, fmt.Sprintf("started again %s ago: %s", time.Since(r.Time).Round(time.Second), r.Error))
	}
	if c.Rebuild != nil {
		all = append(all, fmt.Sprintf("generation %d is %d behind", c.Rebuild.Generation, c.Rebuild.Lag))
	}
	for _, f := range c.Skipped {
		all = append(all, fmt.Sprintf("skipped the %s at %d:%d", f.Type, f.Partition, f.Offset))
	}
	return strings.Join(strings.Fields(strings.Join(all, "; ")), " ")
}
