package pictures_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/kit"
)

// BenchmarkFiftyUploads sends 50 large files at once, and meanwhile asks for a thumbnail. It fails if an upload
// does, or if the media service ever has 1 GB. It reads /proc, so it needs Linux.
func BenchmarkFiftyUploads(b *testing.B) {
	system := systemtest.Start(b, "--no-seed")
	visitor := apitest.New(system.URL)
	var users []apitest.User
	for i := range 5 {
		users = append(users, visitor.SignUp(b, fmt.Sprint("bird", i)))
	}
	thumbnail, files := users[0].Upload(b).ThumbnailURL, largeFiles(b)

	var waits []time.Duration
	for b.Loop() {
		var uploads sync.WaitGroup
		for i, file := range files {
			uploads.Go(func() { upload(b, users[i%len(users)], file) })
		}
		done := make(chan struct{})
		go func() { uploads.Wait(); close(done) }()
		for running := true; running; {
			began := time.Now()
			visitor.Do("GET", thumbnail, nil).Want(b, 200)
			waits = append(waits, time.Since(began))
			select {
			case <-done:
				running = false
			case <-time.After(50 * time.Millisecond):
			}
		}
	}

	slices.Sort(waits)
	b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "ms/thumbnail-p50")
	b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, "ms/thumbnail-p99")
	for _, name := range []string{"media", "gateway"} {
		process, err := procfs.NewProc(system.Instance(b, name, 1).PID)
		check(b, err)
		status, err := process.NewStatus()
		check(b, err)
		if b.ReportMetric(float64(status.VmHWM)/1e6, "MB/"+name); status.VmHWM >= 1e9 {
			b.Errorf("%s had %d MB", name, status.VmHWM/1e6)
		}
	}
}

// largeFiles are 40 photos of 12 megapixels, 6 of 50, and 4 PNGs of 50 megapixels with 16 bits to a channel.
func largeFiles(b testing.TB) [][]byte {
	photo := func(width, height, noise int) []byte {
		img := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420)
		for _, plane := range [][]byte{img.Y, img.Cb, img.Cr} {
			for i := range plane {
				plane[i] = byte(64 + i*128/len(plane) + rand.IntN(noise))
			}
		}
		var file bytes.Buffer
		if check(b, jpeg.Encode(&file, img, &jpeg.Options{Quality: 92})); file.Len() > kit.MaxUpload {
			b.Fatalf("the photo has %d bytes", file.Len())
		}
		return file.Bytes()
	}
	var deep bytes.Buffer
	check(b, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&deep, image.NewNRGBA64(image.Rect(0, 0, 8160, 6120))))
	return slices.Concat(slices.Repeat([][]byte{photo(4032, 3024, 60)}, 40), slices.Repeat([][]byte{photo(8160, 6120, 10)}, 6), slices.Repeat([][]byte{deep.Bytes()}, 4))
}

var patient = &http.Client{Timeout: server.UploadTimeout + time.Minute, Transport: &http.Transport{}}

func upload(b *testing.B, user apitest.User, file []byte) {
	req, _ := http.NewRequestWithContext(b.Context(), http.MethodPost, user.URL+"/api/media/"+user.ID, bytes.NewReader(file))
	req.Header.Set("Authorization", "Bearer "+user.Token)
	res, err := patient.Do(req)
	if err != nil {
		b.Error(err)
		return
	}
	defer res.Body.Close()
	if body, _ := io.ReadAll(res.Body); res.StatusCode != http.StatusCreated {
		b.Errorf("an upload of %d bytes: %d %s", len(file), res.StatusCode, body)
	}
}
