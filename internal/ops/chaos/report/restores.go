package report

import "github.com/chirper/chirper/internal/ops/chaos/history"

// A Restore sums up what one log lost.
type Restore struct {
	Log      string  `json:"log"`
	Exported float64 `json:"exported"` // when the export began
	Down     float64 `json:"down"`     // when the service had ended
	MustKeep int     `json:"mustKeep"` // writes that were acknowledged before the export began
	MayLose  int     `json:"mayLose"`  // and between the two times
	Lost     int     `json:"lost"`     // of both, those that the backup lacks
}

func restores(h *history.History) (list []Restore) {
	for _, branch := range h.Branches()[:len(h.Restores)] {
		sum := Restore{Log: branch.Ended.Log, Exported: branch.Ended.Exported.Seconds(), Down: branch.Ended.Down.Seconds()}
		for _, op := range branch.Writes() {
			if op.Result().Outcome != history.Done {
				continue
			}
			if branch.Ended.MayLose(op.Result()) {
				sum.MayLose++
			} else {
				sum.MustKeep++
			}
			if !branch.Ended.Keeps(op) {
				sum.Lost++
			}
		}
		list = append(list, sum)
	}
	return list
}
