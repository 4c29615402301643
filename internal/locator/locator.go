// Package locator is service discovery. Each service instance keeps a socket open to every gateway. It
// sends its registration there as a heartbeat, and gets the list of all instances in return. The
// operator's settings travel the same way.
//
// It is all soft state. A gateway that restarts learns the list again within a heartbeat, and until
// then every instance goes by the last list that it received.
package locator

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/settings"
)

const (
	// Path is where a gateway takes heartbeats. On an instance, it is where a gateway polls (POST) and
	// fetches the contract (GET).
	Path = "/internal/locator"

	heartbeatInterval = 500 * time.Millisecond

	// An instance that misses three heartbeats is frozen or cut off. One that dies is noticed at
	// once, because its socket closes.
	maxMissed        = 3
	heartbeatTimeout = maxMissed * heartbeatInterval
)

// An Instance is one process of a service.
type Instance struct {
	ID      string `json:"id"` // random, since gateways may know one instance by different URLs
	Service string `json:"service"`
	Number  int    `json:"number"`
	URL     string `json:"url"`
	PID     int    `json:"pid"`
	Ready   bool   `json:"ready"`

	// Unwritable says why its store refuses writes, if it does. It still serves reads.
	Unwritable string `json:"unwritable,omitempty"`

	// Notice is what the instance has to say to all the others.
	Notice string `json:"notice,omitempty"`
}

func (i Instance) String() string { return i.Service + "/" + strconv.Itoa(i.Number) }

// A Registration is what an instance says of itself in each heartbeat.
type Registration struct {
	Instance
	Routes     []string          `json:"routes"`            // such as "GET /api/users/{id}"
	Uploads    []string          `json:"uploads,omitempty"` // the paths of those routes that take a file
	Partitions int               `json:"partitions"`        // of its log
	Log        Log               `json:"log,omitzero"`
	Consumers  map[string]string `json:"consumers"` // each with the log that it reads
	Contract   *Contract         `json:"-"`         // only its hash is sent: see [FetchContract]

	// Gateways are the URLs of all that it registers with, which is how they learn of each other.
	Gateways []string `json:"gateways,omitempty"`

	// The [Client] fills in the rest.
	Settings     settings.Changes `json:"settings"`
	ContractHash string           `json:"contractHash,omitempty"`
	WasRefused   bool             `json:"wasRefused,omitempty"`
}

// A Log says which log an instance has open. It is zero if the instance has none, or is of the first release.
type Log struct {
	eventstore.Identity
	Stamp string `json:"stamp"` // which the instance has left in its store
}

// A view is what a gateway tells an instance.
type view struct {
	From     string           `json:"from"` // tells gateways apart
	List     List             `json:"list"` // nil while the gateway warms up: a list with gaps would stop healthy streams
	Settings settings.Changes `json:"settings"`
	Refusal  string           `json:"refusal,omitempty"` // why the gateway refuses this instance
}

// A List of instances is in the same order wherever it is seen.
type List []Instance

func compare(a, b Instance) int {
	return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Number, b.Number), cmp.Compare(a.ID, b.ID), cmp.Compare(a.URL, b.URL))
}

func sorted(list List) List {
	slices.SortFunc(list, compare)
	return slices.CompactFunc(list, func(a, b Instance) bool { return a.ID == b.ID })
}

// Of returns the instances of a service.
func (l List) Of(service string) List {
	return slices.DeleteFunc(slices.Clone(l), func(i Instance) bool { return i.Service != service })
}

// Ready returns the instances that can serve.
func (l List) Ready() List {
	return slices.DeleteFunc(slices.Clone(l), func(i Instance) bool { return !i.Ready })
}

// Owner returns the instance that a partition is assigned to. The list must not be empty. Round-robin
// assignment is even with as few as four partitions, where hashing often gives one instance all.
//
// Ownership is only for speed. While lists differ, a partition may have two owners, which is safe, or
// none, which delays its consumers. So there is no lease.
func (l List) Owner(partition int) Instance { return l[partition%len(l)] }
