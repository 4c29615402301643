package chaos

import "github.com/chirper/chirper/internal/ops/chaos/proxy"

func linkName(from, to string) string { return from + " → " + to }

func (s *ownSystem) link(from, to string) *proxy.Link {
	link := new(proxy.Link)
	s.links[linkName(from, to)] = link
	return link
}

// groupLinks tells the schedule the ways in which a service's links may fail, and what reaches its store.
func (s *ownSystem) groupLinks(service string) {
	var split []string
	for i := range s.Replicas {
		self := instanceName(service, i)
		inbound := linkName("all", self)
		first, second := linkName(self, instanceName(gatewayName, i%gateways)), linkName(self, instanceName(gatewayName, (i+1)%gateways))
		s.shape.Links = append(s.shape.Links,
			[]string{inbound},                // It is listed, and can't be reached.
			[]string{first, second},          // It is taken for dead, and works on.
			[]string{inbound, first, second}, // It is alone with its store.
		)
		s.shape.Stores[service] = append(s.shape.Stores[service], self)
		if database := linkName(self, "database"); s.links[database] != nil {
			s.shape.Stores[service] = append(s.shape.Stores[service], database)
			s.shape.Links = append(s.shape.Links, []string{database})
		}
		split = append(split, first)
	}
	// The gateways see different instances, so every partition has two writers.
	s.shape.Links = append(s.shape.Links, split, split)
}
