package run

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/pflag"
)

// Config says how one instance of a service runs. The comments name the flags.
type Config struct {
	// Name is the service's: lower-case letters and digits. Processes of one name share its work.
	Name string

	// NoStore leaves the Env's Store nil, and opens no database.
	NoStore bool

	Gateways   []string // --gateway: the URLs of all the gateways. None needs to be up.
	Store      string   // --store: sqlite, for the file NAME.db in Data, or a cassandra:// URL
	Data       string   // --data: the folder for files
	SecretFile string   // --secret-file: empty means the file "secret" in Data
	Partitions int      // --partitions: of a new log; zero means 4
	Instance   int      // --instance: its number in lists and traces
	Addr       string   // --addr: where to listen; empty means a free port of 127.0.0.1
	ListenFD   int      // --listen-fd: an inherited socket to use in place of Addr
	Advertise  string   // --advertise: the host:port at which other processes reach this one
	LogFormat  string   // --log-format: text or json. Only [Main] sets up logging.
}

// AddFlags declares a flag for each field but Name and NoStore, and sets those fields to their defaults.
func (c *Config) AddFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&c.Gateways, "gateway", []string{"http://127.0.0.1:9000"}, "the URLs of all gateways")
	flags.StringVar(&c.Store, "store", "sqlite", "a service's database: sqlite, or a cassandra:// URL")
	flags.StringVar(&c.Data, "data", ".chirper", "the folder for SQLite files, the secret, and a note of each log")
	flags.StringVar(&c.SecretFile, "secret-file", "", "the secret that all processes share (default DATA/secret)")
	flags.IntVar(&c.Partitions, "partitions", 0, "the partitions of a service's log (default what the store has, or 4)")
	flags.IntVar(&c.Instance, "instance", 1, "its number in lists and traces")
	flags.StringVar(&c.Addr, "addr", "", "where to listen (default a free port of 127.0.0.1)")
	flags.IntVar(&c.ListenFD, "listen-fd", 0, "an inherited socket to use instead of --addr")
	flags.StringVar(&c.Advertise, "advertise", "", "the host:port at which other processes reach it (default from where it listens)")
	flags.StringVar(&c.LogFormat, "log-format", "text", "text or json")
	flags.Lookup("listen-fd").Hidden = true
}

// SecretPath returns where the secret is.
func (c *Config) SecretPath() string { return cmp.Or(c.SecretFile, filepath.Join(c.Data, "secret")) }
