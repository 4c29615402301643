package subscription

import "slices"

// trim drops a buffer's oldest events while it is too large, and up to the last that its newest has erased.
// A consumer that needs those reads them from the log, where they are redacted.
func (s *Subscription[E]) trim(b *buffer[E]) {
	stale := 0
	if erases := s.log.Erases(b.events[len(b.events)-1]); erases != nil {
		for i, earlier := range slices.Backward(b.events) {
			if erases(earlier) {
				stale = i + 1
				break
			}
		}
	}
	for ; stale > 0 || b.bytes > bufferBytes && len(b.events) > 1; stale-- {
		_, start, bytes := s.log.Describe(b.events[0])
		b.start, b.events, b.bytes = start, b.events[1:], b.bytes-bytes
	}
}
