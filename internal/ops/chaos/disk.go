package chaos

import (
	"context"
	"slices"
	"strings"

	"github.com/chirper/chirper/internal/ops/supervisor"
)

// addDisks lets the schedule fill each service's disk, if its store is there.
func (s *ownSystem) addDisks() {
	if !canFillDisk || s.Store != "sqlite" {
		return
	}
	s.shape.Disks = slices.DeleteFunc(slices.Clone(s.shape.Instances), func(instances []string) bool {
		return strings.HasPrefix(instances[0], gatewayName+"/")
	})
	s.pid = func(ctx context.Context, instance string) int {
		for _, p := range s.processes.List(ctx) {
			if p.State == supervisor.Up && instanceName(p.Service, p.Instance-1) == instance {
				return p.PID
			}
		}
		return 0
	}
}

func (r *run) breakDisk(ctx context.Context, instance string) repairFunc {
	if pid := r.system.pid(ctx, instance); pid > 0 { // Zero would mean this process.
		if free, err := fillDisk(pid); err == nil {
			return func(context.Context) (bool, error) { return true, free() }
		}
	}
	return func(context.Context) (bool, error) { return false, nil }
}
