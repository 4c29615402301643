package cassandra

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhichReplicationIsRefused(t *testing.T) {
	type options = map[string]string
	one, two := topology{"east": 3}, topology{"east": 3, "west": 3}
	for name, c := range map[string]struct {
		replication options
		dc          string
		cluster     topology
		want        string
	}{
		"local quorums, local replicas":        {options{"east": "3", "west": "0"}, "east", two, "<nil>"},
		"global quorums, replicas in both":     {options{"east": "3", "west": "3"}, "", two, "<nil>"},
		"local quorums, replicas in both":      {options{"east": "3", "west": "3"}, "east", two, "in east and west"},
		"local quorums, replicas elsewhere":    {options{"west": "3"}, "east", two, "in west"},
		"SimpleStrategy in one data centre":    {options{"replication_factor": "3"}, "east", one, "<nil>"},
		"SimpleStrategy spreads over both":     {options{"replication_factor": "3"}, "east", two, "in east and west"},
		"two nodes are a quorum of three":      {options{"replication_factor": "3"}, "", topology{"east": 2}, "<nil>"},
		"one node is not":                      {options{"replication_factor": "3"}, "", topology{"east": 1}, "no quorum"},
		"half the replicas have no nodes left": {options{"east": "3", "west": "3"}, "", one, "no quorum"},
		"transient replicas":                   {options{"east": "3/1"}, "east", one, "transient"},
	} {
		c.replication["class"] = "a strategy"
		if _, err := (keyspace{c.replication, true}).check(c.dc, c.cluster); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v; want %q", name, err, c.want)
		}
	}
	if _, err := (keyspace{options{"east": "3"}, false}).check("", one); !strings.Contains(fmt.Sprint(err), "durable_writes") {
		t.Errorf("without a commit log: got %v", err)
	}
}
