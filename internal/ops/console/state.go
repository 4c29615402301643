package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/ops/probe"
)

// A state is what a page gets each second. web/console/types.ts is its other half.
type state struct {
	App        string `json:"app"`
	Supervised bool   `json:"supervised"`
	Problem    string `json:"problem,omitempty"`

	Gateway   process                       `json:"gateway"`
	Services  []process                     `json:"services"`
	Database  process                       `json:"database"` // the nodes that the supervisor runs
	Heads     map[string]eventstore.Offsets `json:"heads"`
	Consumers []consumerState               `json:"consumers"`
	Settings  *operator.Settings            `json:"settings,omitempty"`

	Probes  []probe.Result `json:"probes,omitempty"`
	Traffic bool           `json:"traffic"`
	Samples []sample       `json:"samples"`
}

type process struct {
	Name      string     `json:"name"`
	Instances []instance `json:"instances"`
}

type consumerState struct {
	Name    string             `json:"name"`
	Log     string             `json:"log"`
	State   string             `json:"state"`
	Offsets eventstore.Offsets `json:"offsets"` // null if it has been down for as long as a page has been open
	Details *operator.Consumer `json:"details,omitempty"`
}

// state shares with the picture only what is replaced and never changed.
func (p *picture) state() *state {
	s := &state{
		Gateway: p.process(gatewayName), Database: p.process(databaseName), Services: []process{},
		Heads: maps.Clone(p.heads), Consumers: []consumerState{}, Settings: p.settings,
	}
	for _, name := range p.names() {
		s.Services = append(s.Services, p.process(name))
	}
	for _, name := range slices.Sorted(maps.Keys(p.consumers)) {
		c := p.consumers[name]
		s.Consumers = append(s.Consumers, consumerState{name, c.log, c.state, p.offsets[name], c.details})
	}
	if s.Problem = p.readOnly(); p.wrongSecret {
		s.Problem = wrongSecret
	}
	return s
}

// readOnly names the services whose stores refuse writes, with one's reason.
func (p *picture) readOnly() string {
	var names []string
	var cause string
	for _, in := range p.instances {
		if in.unwritable != "" && !slices.Contains(names, in.service) {
			names, cause = append(names, in.service), in.unwritable
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "only reads work in " + strings.Join(names, ", ") + ". " + cause
}

func (p *picture) process(name string) process {
	instances := []instance{}
	for _, in := range p.instances {
		if in.service == name {
			instances = append(instances, *in)
		}
	}
	slices.SortStableFunc(instances, func(a, b instance) int { return cmp.Compare(a.Number, b.Number) })
	return process{name, instances}
}
