package eventstore

import "time"

// SetTimerClock gives one process's timers a clock of their own. Call it before RunTimers.
func SetTimerClock[S any](es *Entities[S], now func() time.Time) {
	info := *es.log.entities.Load()
	info.timers = es.timerQueues(now)
	es.log.entities.Store(&info)
}
