package localcassandra

import "context"

// Node is a cluster of one.
type Node = Cluster

// Prepare is PrepareCluster for one node.
func Prepare(ctx context.Context, dir string, options Options, progress func(string)) (*Node, error) {
	return PrepareCluster(ctx, dir, 1, options, progress)
}
