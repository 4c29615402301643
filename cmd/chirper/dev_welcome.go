package main

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/ops/seed"
	"github.com/chirper/chirper/internal/token"
)

// welcome seeds the system and prints the banner. A system without demo accounts is still of use,
// so failing to seed doesn't end it.
func (d *dev) welcome(ctx context.Context) {
	var seeded bool
	var err error
	if !d.noSeed {
		likes := eventstore.Dial(d.urls.Gateway, "like", d.keys.Scoped(token.Streams, time.Hour))
		seeded, err = seed.Run(ctx, d.urls.Gateway, likes)
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		d.say("WARN the demo data is incomplete: %v; the next start tries again, unless it has --no-seed", err)
	}

	var banner strings.Builder
	fmt.Fprintf(&banner, "\n  Chirper is ready at %s\n\n", d.urls.Gateway)
	fmt.Fprintf(&banner, "  Console         %s\n", consoleLink(d.urls.Console, d.keys))
	if seeded {
		fmt.Fprintf(&banner, "  Demo accounts   %s (password %s)\n", strings.Join(seed.UserIDs(), ", "), seed.Password)
	}
	fmt.Fprintf(&banner, "  Data            %s (%s)\n", d.data, strings.Split(d.store, ":")[0])
	for _, s := range d.outside {
		fmt.Fprintf(&banner, "  Your service    %s, from %s\n", s.name, s.dir)
	}
	if changed := d.changedSettings(ctx); changed != "" {
		fmt.Fprintf(&banner, "  Still set       %s (see \"chirper set\")\n", changed)
	}
	var dataFlag string
	if usual, _ := filepath.Abs(defaultData); d.data != usual {
		dataFlag = fmt.Sprintf(" --data %q", d.data)
	}
	fmt.Fprintf(&banner, "  Break it        chirper kill like%s\n", dataFlag)
	fmt.Fprintf(&banner, "  Fix it          chirper start like%s\n", dataFlag)
	fmt.Fprintf(&banner, "  Stop it         Ctrl-C\n\n")
	d.log.Plain(banner.String())
}

// changedSettings names those that are not at their default. They survive a restart, and a fault left
// on from yesterday would look like a bug.
func (d *dev) changedSettings(ctx context.Context) string {
	system := target{token: d.keys.Scoped(token.Operator, time.Minute)}
	var now operator.Settings
	if system.call(ctx, http.MethodGet, d.urls.Gateway, "/api/operator/settings", &now) != nil {
		return "" // The gateway is down, as the log has said.
	}
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(now.Values)) {
		changed = append(changed, key+" "+now.Values[key])
	}
	return strings.Join(changed, ", ")
}
