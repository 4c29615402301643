package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"math"
	"os"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

// columns is how many stretches of time a service's requests are counted in.
const columns = 160

//go:embed timeline.html
var page string

var timeline = template.Must(template.New("").Funcs(template.FuncMap{"seconds": seconds, "percent": percent}).Parse(page))

// A shape is something to draw. Its lengths are percentages of its lane.
type shape struct {
	Left, Width float64
	Class, Text string
	Title       string
	Inner       float64 // of a fault, the part before the repair began
}

type column struct {
	Answered, Failed float64
	Title            string
}

// A lane is one service, the gateway or the database: its faults, in as many rows as keep them apart, and its requests.
type lane struct {
	Name    string
	Rows    [][]shape
	Columns []column
}

type scale time.Duration

func (s scale) of(d time.Duration) float64 { return float64(10000*d/time.Duration(s)) / 100 }

// WriteTimeline writes a page that needs no other file.
func WriteTimeline(r *Report, h *history.History) error {
	tries, whole := triesByService(h), scale(time.Second)
	for _, list := range tries {
		whole = max(whole, scale(list[len(list)-1].End+1))
	}
	faults := map[string][]history.Fault{}
	for name := range tries {
		faults[name] = nil
	}
	for _, f := range h.Faults {
		for _, name := range lanesOf(f) {
			faults[name], whole = append(faults[name], f), max(whole, scale(f.Repaired))
		}
	}
	data := struct {
		*Report
		Lanes             []lane
		Ticks, Violations []shape
		MinWidth          int
	}{Report: r, Ticks: whole.ticks(), MinWidth: int(8 * time.Duration(whole).Seconds())}
	for _, name := range slices.Sorted(maps.Keys(faults)) {
		data.Lanes = append(data.Lanes, lane{name, whole.rows(faults[name]), whole.columns(tries[name])})
	}
	for _, c := range r.Checks {
		if c.Failed > 0 && c.Violations[0].Op != nil {
			data.Violations = append(data.Violations, shape{Left: whole.of(c.Violations[0].Op.Start()), Title: c.Name + ": " + c.Violations[0].String()})
		}
	}
	var out bytes.Buffer
	if err := timeline.Execute(&out, data); err != nil {
		return err
	}
	return os.WriteFile(r.Timeline, out.Bytes(), 0o600)
}

func lanesOf(f history.Fault) []string {
	if f.Class == schedule.Backup {
		return f.Targets
	}
	return []string{targetOf(f)}
}

func (s scale) ticks() (ticks []shape) {
	step := 5 * time.Second
	for time.Duration(s)/step > 16 {
		step *= 2
	}
	for at := time.Duration(0); s.of(at) < 97; at += step {
		ticks = append(ticks, shape{Left: s.of(at), Text: fmt.Sprintf("%g s", at.Seconds())})
	}
	return ticks
}

func (s scale) rows(faults []history.Fault) (rows [][]shape) {
	for _, f := range faults {
		m := shape{
			Left: s.of(f.Start), Width: max(s.of(f.Repaired-f.Start), 0.25), Inner: scale(f.Repaired - f.Start + 1).of(f.End - f.Start), Class: string(f.Class), Text: f.Action,
			Title: fmt.Sprintf("%s: from %.1f s to %.1f s, repaired at %.1f s", f, f.Start.Seconds(), f.End.Seconds(), f.Repaired.Seconds()),
		}
		free := slices.IndexFunc(rows, func(row []shape) bool { return row[len(row)-1].Left+row[len(row)-1].Width < m.Left })
		if free < 0 {
			free, rows = len(rows), append(rows, nil)
		}
		rows[free] = append(rows[free], m)
	}
	return rows
}

func (s scale) columns(tries []history.Try) (list []column) {
	if tries == nil {
		return nil
	}
	var answered, failed [columns]float64
	most := 1.0
	for _, try := range tries {
		i := columns * try.Start / time.Duration(s)
		if try.Outcome.Definite() {
			answered[i]++
		} else {
			failed[i]++
		}
		most = max(most, answered[i]+failed[i])
	}
	for i := range columns {
		title := fmt.Sprintf("%.1f s: %g answered, %g failed", time.Duration(s).Seconds()*float64(i)/columns, answered[i], failed[i])
		list = append(list, column{math.Ceil(100 * answered[i] / most), math.Ceil(100 * failed[i] / most), title})
	}
	return list
}
