package localcassandra

import (
	"fmt"
	"time"
)

// report announces a slow step, and repeats that every few seconds until done is called.
func report(progress func(string), step string) (done func()) {
	progress(step)
	began, stop := time.Now(), make(chan struct{})
	go func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(5 * time.Second):
				progress(fmt.Sprintf("%s: %s so far", step, time.Since(began).Round(time.Second)))
			}
		}
	}()
	return func() { stop <- struct{}{} }
}
