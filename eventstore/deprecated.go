package eventstore

// NewConsumer returns a consumer that may both write tables and [Tell]. Prefer [NewProjection] or
// [NewReactor], which each do one.
//
// If it has tables, its handlers may be rerun at any time, as a projection's are: by [Consumer.Verify], by
// a rebuild, and on every instance if a table is cached. Tell does nothing in a rerun by Verify or on an
// instance that doesn't own the partition, but any other side effect of a handler happens again.
func NewConsumer(store Store, name string, source Source) *Consumer {
	return newConsumer(store, name, source, "")
}
