package measure_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// storeFile matches a service's SQLite file, or a file of one of its tables on Cassandra.
var storeFile = regexp.MustCompile(`/(\w+)(?:-\d+)?\.db(?:-wal)?$|/chirper_(\w+/\w+)-[0-9a-f]{32}/`)

// What the files of all services hold for each chirp that is posted through the gateway, by file or table.
// The total leaves out search's index, which is SQLite on both stores. Give it 20,000 chirps or more.
func BenchmarkStoredBytes(b *testing.B) {
	// Cassandra would otherwise compress a file as its table says only once it compacts it.
	b.Setenv("JAVA_TOOL_OPTIONS", "-Dcassandra.config.allow_system_properties=true -Dcassandra.settings.flush_compression=table")
	onBothStores(b, nil, func(b *testing.B, system *systemtest.System) {
		const authors = 64
		drafts := make(chan string)
		var posting sync.WaitGroup
		for range authors {
			user := apitest.New(system.URL).SignUp(b, testenv.Unique("bird"))
			posting.Go(func() {
				for message := range drafts {
					user.Post(b, message)
				}
			})
		}
		for next := messages(); b.Loop(); {
			drafts <- next()
		}
		close(drafts)
		posting.Wait()
		system.MustRun(b, "verify") // The consumers and the entity index catch up meanwhile.
		_ = system.Stop()           // Cassandra then writes what it has in memory to its tables.

		var total float64
		for name, size := range sizes(b, system.Data) {
			if each := size / float64(b.N); each >= 20 {
				b.ReportMetric(each, "B-in-"+name)
			}
			if !strings.HasPrefix(name, "search") {
				total += size / float64(b.N)
			}
		}
		b.ReportMetric(total, "B/chirp")
	})
}

func sizes(b *testing.B, data string) map[string]float64 {
	sizes := map[string]float64{}
	err := filepath.WalkDir(data, func(path string, entry fs.DirEntry, err error) error {
		match := storeFile.FindStringSubmatch(path)
		if err != nil || match == nil || entry.IsDir() {
			return err
		}
		info, err := os.Stat(path)
		if err == nil {
			sizes[match[1]+match[2]] += float64(info.Size())
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return sizes
}

// messages are about 105 characters of made-up words, a few of them common and most rare. Cassandra compresses
// its files, so a small vocabulary would flatter it.
func messages() (next func() string) {
	dice := rand.New(rand.NewPCG(1, 0))
	words := make([]string, 30_000)
	for i := range words {
		for range 2 + dice.IntN(7) {
			words[i] += string(rune('a' + dice.IntN(26)))
		}
	}
	rank := rand.NewZipf(dice, 1.05, 3, uint64(len(words)-1))
	return func() string {
		message := words[rank.Uint64()]
		for len(message) < 102 {
			message += " " + words[rank.Uint64()]
		}
		return message
	}
}
