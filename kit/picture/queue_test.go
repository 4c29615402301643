package picture_test

import (
	"bytes"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/kit/picture"
)

// A gate holds whoever reads a file, once it is shut.
type gate struct {
	io.ReaderAt
	shut    bool
	opened  chan struct{}
	readers atomic.Int32
}

func (g *gate) ReadAt(p []byte, offset int64) (int, error) {
	if g.shut {
		g.readers.Add(1)
		<-g.opened
	}
	return g.ReaderAt.ReadAt(p, offset)
}

func TestAQueueRendersOnlyAsManyFilesAsProcessorsAndMemoryAllow(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	data := read(t, "grey.jpg")
	for memory, want := range map[int64]int32{1 << 20: 7, 70_000_000: 4, 860_000_000: 1} {
		synctest.Test(t, func(t *testing.T) {
			g := &gate{ReaderAt: bytes.NewReader(data), opened: make(chan struct{})}
			file, err := picture.Open(io.NewSectionReader(g, 0, int64(len(data))))
			if err != nil {
				t.Fatal(err)
			}
			file.Memory, g.shut = memory, true
			queue := picture.NewQueue()
			var all sync.WaitGroup
			for range 12 {
				all.Go(func() {
					if _, err := queue.Render(t.Context(), file, 16); err != nil {
						t.Error(err)
					}
				})
			}
			if synctest.Wait(); g.readers.Load() != want {
				t.Errorf("%d files of %d bytes were rendered at once; want %d", g.readers.Load(), memory, want)
			}
			close(g.opened)
			all.Wait()
		})
	}
}
