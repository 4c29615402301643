package cassandra

// OpenWith lets a test change the driver's settings.
var OpenWith = open

// SetSegmentSlots lets a short log cross many segments.
func (s *Store) SetSegmentSlots(slots int64) { s.segmentSlots = slots }

// SetPageSize lets a short result take many pages.
func (s *Store) SetPageSize(rows int) { s.session.SetPageSize(rows) }

// AsOneOfMany makes the store create tables as it does in a cluster of several nodes.
func (s *Store) AsOneOfMany() { s.loneNode = false }

// IDFor is the id that a table would be created with.
var IDFor = (*Store).idFor
