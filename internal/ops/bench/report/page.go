package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"math"
	"os"
)

//go:embed page.html
var pageSource string

// The plot's size, and the milliseconds at its top. Its scale is logarithmic, from 1.
const (
	plotWidth, plotHeight = 480, 200
	slowest               = 10_000
)

// WritePage writes the report as one file that needs no other.
func (r *Report) WritePage() error {
	page := template.Must(template.New("").Funcs(template.FuncMap{"number": Number, "plot": newPlot}).Parse(pageSource))
	var content bytes.Buffer
	if err := page.Execute(&content, r); err != nil {
		return err
	}
	return os.WriteFile(r.Page, content.Bytes(), 0o644)
}

// A plot is a scenario's curve.
type plot struct {
	Points           []Point
	Loads, Latencies []float64 // where the axes have labels
	right            float64
}

func newPlot(points []Point) plot {
	most := 1.0
	for _, p := range points {
		most = max(most, p.Offered)
	}
	step := math.Pow(10, math.Floor(math.Log10(most/2)))
	if most/step > 8 {
		step *= 2
	}
	p := plot{Points: points, Latencies: []float64{1, 10, 100, 1000, slowest}}
	for p.Loads = []float64{0}; p.right < most; p.Loads = append(p.Loads, p.right) {
		p.right += step
	}
	return p
}

func (p plot) X(load float64) int { return int(plotWidth * load / p.right) }

func (plot) Y(millis float64) int {
	return int(plotHeight * (1 - math.Log(min(max(millis, 1), slowest))/math.Log(slowest)))
}
