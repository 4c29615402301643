package console

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

const (
	gatewayName  = "gateway"
	databaseName = "cassandra"

	// showMissingFor is how long an instance that has left the gateway's list is still shown, as down.
	showMissingFor = 10 * time.Minute
)

// A picture is the last known state of the system. A process that doesn't respond keeps its last figures,
// so that a dead consumer's lag is seen to grow.
type picture struct {
	firstNames  []string
	instances   []*instance
	services    map[string]bool
	consumers   map[string]*consumer
	settings    *operator.Settings
	wrongSecret bool
	figures
}

// figures are what grows stale while nobody watches.
type figures struct {
	measured time.Time
	readings map[string]*reading // by URL
	heads    map[string]eventstore.Offsets
	offsets  map[string]eventstore.Offsets
}

// An instance is one process, or an instance that has none just now.
type instance struct {
	Number     int              `json:"number"`
	State      supervisor.State `json:"state"`
	PID        int              `json:"pid,omitempty"`
	Addr       string           `json:"addr,omitempty"`
	Memory     float64          `json:"memory,omitempty"`
	Supervised bool             `json:"supervised"` // so it has buttons

	service    string
	metrics    string    // a URL
	listed     time.Time // when a gateway last named it
	unwritable string    // why its store refuses writes, as a gateway has said in this survey
	confirmed  bool      // in this survey, by a gateway or the supervisor
}

type consumer struct {
	log, state string
	details    *operator.Consumer // the last that a gateway told
}

func newPicture(firstNames []string) *picture {
	p := &picture{firstNames: firstNames, services: map[string]bool{}, consumers: map[string]*consumer{}}
	for _, name := range firstNames {
		p.services[name] = true
	}
	p.forgetFigures()
	return p
}

func (p *picture) forgetFigures() {
	p.figures = figures{heads: map[string]eventstore.Offsets{}, offsets: map[string]eventstore.Offsets{}}
}

// instanceAt returns the instance with this number, which is new if there was none. Where instances are
// started by hand they may share a number, so one that is taken in this survey is passed over.
func (p *picture) instanceAt(service string, number int, addr string) *instance {
	for _, exact := range []bool{true, false} {
		for _, in := range p.instances {
			if in.service == service && in.Number == number && (in.Addr == addr || !exact && (in.Supervised || !in.confirmed)) {
				return in
			}
		}
	}
	p.instances = append(p.instances, &instance{service: service, Number: number, State: supervisor.Down})
	return p.instances[len(p.instances)-1]
}

func (p *picture) consumer(name string) *consumer {
	if p.consumers[name] == nil {
		p.consumers[name] = &consumer{state: "down"}
	}
	return p.consumers[name]
}

// applyReport takes in what the gateways said.
func (p *picture) applyReport(h gatewayReport, now time.Time) {
	for _, in := range p.instances {
		in.confirmed, in.unwritable = false, ""
	}
	named := map[string]bool{}
	for i, system := range h.systems {
		gateway := p.instanceAt(gatewayName, i+1, "")
		gateway.listed = now
		if system == nil {
			continue
		}
		gateway.State, gateway.metrics, gateway.confirmed = supervisor.Up, system.Metrics, true
		for _, service := range system.Services {
			p.services[service.Name], named[service.Name] = true, true
			if service.Partitions > 0 {
				keepHighest(p.heads, service.Name, nil)
			}
			for name, log := range service.Consumers {
				p.consumer(service.Name + "/" + name).log = log
			}
			for _, listed := range service.Instances {
				_, addr, _ := strings.Cut(listed.URL, "://")
				in := p.instanceAt(service.Name, listed.Number, addr)
				in.Addr, in.PID, in.metrics, in.listed, in.confirmed = addr, listed.PID, listed.URL+"/metrics", now, true
				in.unwritable = listed.Unwritable
				if in.State = supervisor.Up; !listed.Ready {
					in.State = supervisor.Starting
				}
			}
		}
		p.instances = slices.DeleteFunc(p.instances, func(in *instance) bool {
			return !in.Supervised && in.service != gatewayName && !in.confirmed && now.Sub(in.listed) > showMissingFor
		})
	}
	for service := range p.services {
		if len(named) > 0 && !named[service] && !slices.Contains(p.firstNames, service) {
			p.forgetIfDown(service)
		}
	}
	if h.consumers != nil {
		for _, details := range *h.consumers {
			if details.State != "down" { // Then the gateway knows less than we do.
				p.consumer(details.Name).details = &details
			}
		}
	}
	if h.settings != nil {
		p.settings = h.settings
	}
	p.wrongSecret = h.wrongSecret
}

// forgetIfDown is for an outside service that the gateways don't know, as after their restart. One that
// still responds is about to register again.
func (p *picture) forgetIfDown(service string) {
	if slices.ContainsFunc(p.process(service).Instances, func(in instance) bool { return in.State != supervisor.Down }) {
		return
	}
	delete(p.services, service)
	delete(p.heads, service)
	p.instances = slices.DeleteFunc(p.instances, func(in *instance) bool { return in.service == service })
	maps.DeleteFunc(p.consumers, func(name string, _ *consumer) bool { return strings.HasPrefix(name, service+"/") })
}

// applySupervisorList takes in the supervisor's list. It knows best, and alone can tell frozen from dead.
func (p *picture) applySupervisorList(list []supervisor.Status) {
	for _, status := range list {
		i := slices.IndexFunc(p.instances, func(in *instance) bool { return in.service == status.Service && in.Number == status.Instance })
		if i < 0 {
			i, p.instances = len(p.instances), append(p.instances, &instance{service: status.Service, Number: status.Instance})
		}
		in := p.instances[i]
		in.State, in.PID, in.Addr, in.Supervised, in.confirmed = status.State, status.PID, status.Addr, true, true
		if in.service != gatewayName && in.service != databaseName {
			in.metrics, p.services[in.service] = "http://"+status.Addr+"/metrics", true
		}
	}
}

// targets are the URLs of the metrics of every process that may respond.
func (p *picture) targets() (urls []string) {
	for _, in := range p.instances {
		silent := in.Supervised && (in.State == supervisor.Down || in.State == supervisor.Frozen)
		if in.metrics != "" && !silent {
			urls = append(urls, in.metrics)
		}
	}
	return urls
}

// names lists the services: the expected ones in their order, then any others.
func (p *picture) names() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(p.services)), func(name string) bool { return slices.Contains(p.firstNames, name) })
	return slices.Concat(p.firstNames, others)
}
