package report

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/chirper/chirper/internal/ops/chaos/check"
)

// Print writes the report as tables.
func (r *Report) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "\nSeed %d, %g s, %s\n\nFAULT\tTOOK EFFECT\tMEDIAN RECOVERY\tWORST\n", r.Seed, r.Duration, r.System)
	for _, k := range r.Kinds {
		fmt.Fprintf(w, "%s\t%d\t%s\t%s\n", k.Name, k.Faults, seconds(k.MedianRecovery), seconds(k.WorstRecovery))
	}
	fmt.Fprint(w, "\nSERVICE\tREQUESTS\tANSWERED\tMEDIAN\tP99\tLONGEST OUTAGE\n")
	for _, s := range r.Services {
		fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%s\n", s.Name, s.Requests, percent(s.Availability), seconds(s.Median), seconds(s.P99), seconds(s.LongestGap))
	}
	if r.Restores != nil {
		fmt.Fprint(w, "\nRESTORED\tEXPORT AT\tDOWN AT\tWRITES IT HAD TO KEEP\tCOULD LOSE\tLOST\n")
	}
	for _, s := range r.Restores {
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%d\t%d\n", s.Log, seconds(s.Exported), seconds(s.Down), s.MustKeep, s.MayLose, s.Lost)
	}
	fmt.Fprint(w, "\nCHECK\tOF\tRESULT\n")
	for _, c := range r.Checks {
		result := "ok: " + c.Claim
		if c.Failed > 0 {
			result = fmt.Sprintf("FAILED with %d violations, first %s", c.Failed, c.Violations[0])
		}
		fmt.Fprintf(w, "%s\t%d %s\t%s\n", c.Name, c.Checked, c.Unit, result)
	}
	fmt.Fprintf(w, "\n%d faults and %d operations. %d writes were acknowledged, %d rejected and %d refused; %d were in doubt until a retry.\n",
		r.Faults, r.Operations, r.Writes.Acknowledged, r.Writes.Rejected, r.Writes.Refused, r.Writes.InDoubt)
	fmt.Fprintf(w, "Settled in %s. Timeline: %s\n", seconds(r.SettledIn), r.Timeline)
	return w.Flush()
}

// Err names the first violation and the seed, or is nil if the run passed.
func (r *Report) Err() error {
	first := check.First(r.Checks)
	if first == nil {
		return nil
	}
	return fmt.Errorf("the check %q failed: %s; the history and the logs are in %s, and --seed %d repeats the schedule", first.Name, first.Violations[0], r.Evidence, r.Seed)
}

func seconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%.0f ms", 1000*s)
	}
	return fmt.Sprintf("%.1f s", s)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
