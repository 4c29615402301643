package schedule

import "time"

// fullDisks strike all instances of one service, as they share its files. One comes about every 15 seconds.
func (d random) fullDisks(duration time.Duration, disks [][]string) (plan []Fault) {
	for at := d.between(2*time.Second, 12*time.Second); at < duration && len(disks) > 0; at += d.between(8*time.Second, 20*time.Second) {
		plan = append(plan, Fault{At: at, For: d.between(time.Second, 5*time.Second), Class: Disk, Action: "fill", Targets: oneOf(d, disks...)})
	}
	return plan
}
