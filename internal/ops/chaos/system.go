package chaos

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

const (
	gatewayName  = "gateway"
	databaseName = "cassandra"
)

// A system is what a run breaks.
type system struct {
	about        string
	userURLs     []string // the gateways' URLs for users
	operatorURLs []string // and for the operator
	token        string
	services     []string
	shape        schedule.Shape
	do           func(ctx context.Context, action supervisor.Action, target string) error
	close        func()

	// Only a system of the run's own has these.
	links   map[string]*proxy.Link
	crash   func(context.Context) error // kills all services and gateways, and starts them again
	log     *systemLog
	backups Backups
	pid     func(ctx context.Context, instance string) int // zero unless it is up
}

// addProcesses puts processes in the shape.
func (s *system) addProcesses(list []supervisor.Status) {
	places := map[string]int{}
	for _, p := range list {
		name := fmt.Sprintf("%s/%d", p.Service, p.Instance)
		switch place, known := places[p.Service]; {
		case p.Service == databaseName:
			s.shape.Nodes = append(s.shape.Nodes, name)
		case known:
			s.shape.Instances[place] = append(s.shape.Instances[place], name)
		default:
			places[p.Service], s.shape.Instances = len(s.shape.Instances), append(s.shape.Instances, []string{name})
		}
	}
}

// attach uses a running system through its control API. The run has no say over its network.
func attach(ctx context.Context, running Running) (*system, error) {
	control := clients.NewAPI([]string{cmp.Or(running.Control, running.URL)}, time.Now())
	s := &system{about: "the system at " + running.URL, userURLs: []string{running.URL}, operatorURLs: []string{running.URL}, token: running.Token, close: control.Close}
	s.do = func(ctx context.Context, action supervisor.Action, target string) error {
		path := fmt.Sprintf("%s/%s/%s", supervisor.Path, action, target)
		return control.Call(ctx, clients.Request{Method: http.MethodPost, Path: path, Token: running.Token, Timeout: repairTimeout}, nil)
	}

	var list []supervisor.Status
	if err := control.Call(ctx, clients.Request{Method: http.MethodGet, Path: supervisor.Path, Token: running.Token}, &list); err != nil {
		return nil, fmt.Errorf(`can't reach the system (%w): check that it runs, and that the token is from "chirper token --scope operator"`, err)
	}
	list = slices.DeleteFunc(list, func(p supervisor.Status) bool {
		return p.State != supervisor.Up || p.Service == gatewayName && running.Control == ""
	})
	// Starting what is up changes nothing, and is refused by a system that has no supervisor.
	if len(list) > 0 && s.do(ctx, supervisor.Start, fmt.Sprintf("%s/%d", list[0].Service, list[0].Instance)) == nil {
		s.addProcesses(list)
	}
	return s, nil
}
