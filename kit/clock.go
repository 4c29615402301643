package kit

import (
	"time"

	"github.com/chirper/chirper/internal/machine"
)

// MaxSkew is the most by which two machines' clocks are expected to differ.
const MaxSkew = machine.MaxSkew

// Now is the time of day on this instance's machine. Use it for a time that goes into an event or a token: a
// simulation gives each instance a clock of its own, and [time.Now] would not show that.
func Now() time.Time { return machine.Now() }
