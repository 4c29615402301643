package process

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// EnvPrefix starts the name of every variable that stands for a flag.
const EnvPrefix = "CHIRPER_"

const envAnnotation = "set from the environment"

// ReadEnvironment sets each flag that the command line left out from CHIRPER_<FLAG>.
func ReadEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := EnvPrefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(name))
		if value == "" || flag.Changed || err != nil {
			return
		}
		if err = flags.Set(flag.Name, value); err != nil {
			err = fmt.Errorf("correct or unset %s: %w", name, err)
			return
		}
		err = flags.SetAnnotation(flag.Name, envAnnotation, []string{name})
	})
	return err
}

// Typed reports whether a flag is on the command line, as opposed to in the environment.
func Typed(flags *pflag.FlagSet, name string) bool {
	return flags.Changed(name) && flags.Lookup(name).Annotations[envAnnotation] == nil
}
