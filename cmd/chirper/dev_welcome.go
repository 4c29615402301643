package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/seed"
	"github.com/chirper/chirper/internal/token"
)

// welcome seeds the system and prints the banner. A system without demo accounts is still of use,
// so failing to seed doesn't end it.
func (d *dev) welcome(ctx context.Context) {
	var seeded bool
	var err error
	if !d.noSeed {
		likes := eventstore.Dial(d.urls.Gateway, "like", d.keys.Scoped(token.Streams, time.Hour))
		seeded, err = seed.Plant(ctx, d.urls.Gateway, likes)
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		d.say("WARN the demo data is incomplete: %v; the next start tries again, unless it has --no-seed", err)
	}

	var banner strings.Builder
	fmt.Fprintf(&banner, "\n  Chirper is ready at %s\n\n", d.urls.Gateway)
	if seeded {
		fmt.Fprintf(&banner, "  Demo accounts   %s (password %s)\n", strings.Join(seed.UserIDs(), ", "), seed.Password)
	}
	fmt.Fprintf(&banner, "  Data            %s (%s)\n", d.data, strings.Split(d.store, ":")[0])
	var dataFlag string
	if usual, _ := filepath.Abs(defaultData); d.data != usual {
		dataFlag = fmt.Sprintf(" --data %q", d.data)
	}
	fmt.Fprintf(&banner, "  Break it        chirper kill like%s\n", dataFlag)
	fmt.Fprintf(&banner, "  Mend it         chirper start like%s\n", dataFlag)
	fmt.Fprintf(&banner, "  Stop it         Ctrl-C\n\n")
	d.log.Plain(banner.String())
}
