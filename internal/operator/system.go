package operator

import (
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/kit"
)

// A System is what one gateway knows.
type System struct {
	Metrics  string    `json:"metrics"` // the URL of the gateway's own
	Routes   []string  `json:"routes"`  // the gateway's own
	Services []Service `json:"services"`
}

// A Service has no instances while it is down.
type Service struct {
	Name       string            `json:"name"`
	Partitions int               `json:"partitions"` // 0 if it has no log
	Consumers  map[string]string `json:"consumers"`  // each with the log that it reads
	Routes     []string          `json:"routes"`
	Instances  locator.List      `json:"instances"`
}

func (g *Gateway) system(w http.ResponseWriter, _ *http.Request) error {
	outside := func(route string) bool { return !strings.Contains(route, " /api/") }
	system := System{Metrics: g.Metrics, Routes: slices.DeleteFunc(rest.Routes(g.Own), outside)}
	for _, name := range g.Registry.Names() {
		s, _ := g.Registry.Service(name)
		if s.Consumers == nil {
			s.Consumers = map[string]string{}
		}
		instances := append(locator.List{}, g.Registry.List().Of(name)...)
		system.Services = append(system.Services, Service{name, s.Partitions, s.Consumers, append([]string{}, s.Routes...), instances})
	}
	return kit.JSON(w, http.StatusOK, system)
}

// targets is for Prometheus's HTTP service discovery.
func (g *Gateway) targets(w http.ResponseWriter, _ *http.Request) error {
	var groups []map[string]any
	for _, i := range append(locator.List{{Service: "gateway", Number: 1, URL: g.Metrics}}, g.Registry.List()...) {
		if u, err := url.Parse(i.URL); err == nil {
			groups = append(groups, map[string]any{"targets": []string{u.Host}, "labels": map[string]string{"part": i.Service, "number": strconv.Itoa(i.Number)}})
		}
	}
	return kit.JSON(w, http.StatusOK, groups)
}

// processes is the supervisor's API if there is a supervisor, and otherwise what the locator knows.
func (g *Gateway) processes(w http.ResponseWriter, r *http.Request) error {
	if g.Supervisor != nil {
		httputil.NewSingleHostReverseProxy(g.Supervisor).ServeHTTP(w, r)
		return nil
	}
	if r.Method != http.MethodGet {
		return problem.New(problem.Invalid, `"chirper dev" did not start this system: use whatever did to control its processes`)
	}
	processes := []map[string]any{}
	for _, i := range g.Registry.List() {
		state := "starting"
		if i.Ready {
			state = "up"
		}
		_, addr, _ := strings.Cut(i.URL, "://")
		processes = append(processes, map[string]any{"service": i.Service, "instance": i.Number, "pid": i.PID, "addr": addr, "state": state})
	}
	return kit.JSON(w, http.StatusOK, processes)
}
