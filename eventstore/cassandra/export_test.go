package cassandra

// SetSegmentSlots lets a short log cross many segments.
func (s *Store) SetSegmentSlots(slots int64) { s.segmentSlots = slots }
