package bench

import (
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"

	"github.com/chirper/chirper/internal/operator"
)

// usage is what /proc says of a process. Where there is no /proc, all is zero.
type usage struct{ cpuSeconds, bytes float64 }

// usages returns that of each program, and of this process as "load".
func (b *bench) usages(ctx context.Context) map[string]usage {
	all := map[string]usage{}
	add := func(name string, pid int) {
		if process, err := procfs.NewProc(pid); err == nil {
			stat, _ := process.Stat()
			all[name] = usage{all[name].cpuSeconds + stat.CPUTime(), all[name].bytes + float64(stat.ResidentMemory())}
		}
	}
	if b.Running == nil {
		add("load", os.Getpid())
		for _, p := range append(b.own.list(ctx), b.database.list(ctx)...) {
			add(p.Service, p.PID)
		}
	}
	return all
}

// megabytes is the resident memory of some programs together.
func (b *bench) megabytes(ctx context.Context, programs ...string) (total float64) {
	all := b.usages(ctx)
	for _, program := range programs {
		total += all[program].bytes / 1e6
	}
	return total
}

// metric adds up a counter or a gauge over all its labels, and over some services.
func (b *bench) metric(ctx context.Context, name string, services ...string) (total float64, err error) {
	for _, process := range b.own.list(ctx) {
		if !slices.Contains(services, process.Service) {
			continue
		}
		err := send(ctx, http.MethodGet, "http://"+process.Addr+"/metrics", "", nil, nil, func(res *http.Response) error {
			parser := expfmt.NewTextParser(model.UTF8Validation)
			families, err := parser.TextToMetricFamilies(res.Body)
			for _, m := range families[name].GetMetric() {
				total += m.GetCounter().GetValue() + m.GetGauge().GetValue()
			}
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	return total, nil
}

// watchCPU returns what notes the CPU that each program has spent since, for each of some operations.
func (b *bench) watchCPU(ctx context.Context) (spent func(operations int)) {
	var profiling sync.WaitGroup
	if b.Profile && b.people != nil {
		profiling.Go(func() { b.profileAll(ctx) })
	}
	before := b.usages(ctx)
	return func(operations int) {
		b.current.CPU = map[string]float64{}
		for program, now := range b.usages(ctx) {
			b.current.CPU[program] = math.Round(1e6 * (now.cpuSeconds - before[program].cpuSeconds) / float64(max(1, operations)))
		}
		profiling.Wait()
	}
}

// profileAll stores a CPU profile of each program, as SCENARIO-PROGRAM.pprof.
func (b *bench) profileAll(ctx context.Context) {
	var system operator.System
	if err := b.operator.Do(ctx, http.MethodGet, "/api/operator/system", nil, &system); err != nil {
		b.say("no profiles: %v", err)
		return
	}
	urls := map[string]string{firstGateway: strings.TrimSuffix(system.Metrics, "/metrics")}
	for _, service := range system.Services {
		if len(service.Instances) > 0 && service.Name != bareService {
			urls[service.Name] = service.Instances[0].URL
		}
	}
	var all sync.WaitGroup
	for program, url := range urls {
		all.Go(func() {
			if err := b.profile(ctx, url, filepath.Join(b.Out, b.current.Name+"-"+filepath.Base(program)+".pprof")); err != nil {
				b.say("no profile of %s: %v", program, err)
			}
		})
	}
	all.Wait()
}

func (b *bench) profile(ctx context.Context, url, path string) error {
	return send(ctx, http.MethodGet, fmt.Sprintf("%s/debug/pprof/profile?seconds=%.0f", url, max(1, b.Duration.Seconds())), b.operator.Token, nil, nil,
		func(res *http.Response) error {
			content, err := io.ReadAll(res.Body)
			if err != nil {
				return err
			}
			return os.WriteFile(path, content, 0o600)
		})
}
