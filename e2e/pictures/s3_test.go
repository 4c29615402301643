// Package pictures_test keeps pictures on a real S3 server, and measures the media service under load.
package pictures_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/chirper/chirper/internal/ops/tether"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/blobtest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/testing/tools"
	"github.com/chirper/chirper/kit/blob"
)

const accessKey, secretKey = "chirper", "hush-hush"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An s3 is SeaweedFS on loopback, with one bucket that takes only signed requests.
type s3 struct{ *minio.Client }

func startS3(t *testing.T) s3 {
	weed, dir := tools.SeaweedFS.Need(t), t.TempDir()
	identities := `{"identities":[{"name":"test","credentials":[{"accessKey":%q,"secretKey":%q}],"actions":["Admin","Read","Write","List"]}]}`
	check(t, os.WriteFile(filepath.Join(dir, "s3.json"), fmt.Appendf(nil, identities, accessKey, secretKey), 0o600))
	cmd := exec.CommandContext(t.Context(), weed[0], "server", "-dir=.", "-ip=127.0.0.1", "-master.telemetry=false", "-master.electionTimeout=200ms",
		"-master.heartbeatInterval=50ms", "-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=1MiB", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0",
		"-filer.localSocket="+filepath.Join(dir, "f"), "-s3.localSocket="+filepath.Join(dir, "s"))
	ports := freePorts(t, "s3.port", "s3.port.grpc", "filer.port", "filer.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc")
	for flag, port := range ports {
		cmd.Args = append(cmd.Args, "-"+flag+"="+port)
	}
	var log strings.Builder
	cmd.Dir, cmd.Stderr = dir, &log
	ended := make(chan error)
	go func() { ended <- tether.Run(cmd) }()
	t.Cleanup(func() {
		if err := <-ended; t.Failed() {
			t.Logf("SeaweedFS: %v\n%s", err, log.String())
		}
	})

	client, err := minio.New("127.0.0.1:"+ports["s3.port"], &minio.Options{Creds: credentials.NewStaticV4(accessKey, secretKey, ""), MaxRetries: 1})
	check(t, err)
	testenv.Eventually(t, "SeaweedFS has a bucket", func() bool { return client.MakeBucket(t.Context(), "birds", minio.MakeBucketOptions{}) == nil })
	return s3{client}
}

func freePorts(t *testing.T, names ...string) map[string]string {
	ports := map[string]string{}
	for _, name := range names {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		defer listener.Close()
		ports[name] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

func (s s3) location(secret, prefix string) string {
	return fmt.Sprintf("s3://%s:%s@birds/%s?endpoint=%s", accessKey, secret, prefix, s.EndpointURL())
}

func (s s3) objects(t *testing.T, prefix string) (count int) {
	for object := range s.ListObjectsIter(t.Context(), "birds", minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		check(t, object.Err)
		count++
	}
	return count
}

func TestS3(t *testing.T) {
	s := startS3(t)
	t.Run("is a blob store", func(t *testing.T) { blobtest.Test(t, s.location(secretKey, "any/prefix")) })
	t.Run("takes a refusal for no missing blob", func(t *testing.T) {
		store, err := blob.Open(s.location("wrong", "any"))
		check(t, err)
		if _, err := store.Get(t.Context(), "a/b"); err == nil || errors.Is(err, blob.ErrNotFound) || store.DeleteFolder(t.Context(), "a") == nil {
			t.Errorf("with a wrong secret: %v", err)
		}
	})
	t.Run("holds a system's pictures", s.holdsPictures)
}

func (s s3) holdsPictures(t *testing.T) {
	system := systemtest.Start(t, "--no-seed", "--media", s.location(secretKey, "live"))
	visitor := apitest.New(system.URL)
	wren, finch := visitor.SignUp(t, "wren"), visitor.SignUp(t, "finch")
	wrens, finches := wren.Upload(t), finch.Upload(t)
	wren.PostPicture(t, wrens)
	finch.PostPicture(t, finches)
	visitor.AwaitPicture(t, wrens, 200)
	if stored := s.objects(t, "live/by-user/wren/"); stored != 2 {
		t.Fatalf("the bucket has %d objects of wren's", stored)
	}

	system.MustRun(t, "users", "erase", "wren")
	testenv.Eventually(t, "wren is erased", func() bool { return strings.Contains(system.MustRun(t, "users", "erased"), "wren") })
	if visitor.Do("GET", wrens.URL, nil).Want(t, 404); s.objects(t, "live/by-user/wren/") > 0 {
		t.Error("the bucket still has wren's picture")
	}
	system.MustRun(t, "verify")
	check(t, system.Stop())
	if strings.Contains(system.Log(), secretKey) {
		t.Error("the log has the secret key")
	}

	file := system.MustRun(t, "export", "--media", s.location(secretKey, "live"))
	load := func(file string) error {
		cmd := systemtest.Command("import", "--data", t.TempDir(), "--media", s.location(secretKey, "moved"))
		cmd.Stdin = strings.NewReader(file)
		_, err := systemtest.Output(cmd)
		return err
	}
	if check(t, load(file)); s.objects(t, "moved/by-user/finch/") != 2 || s.objects(t, "moved/") != 2 {
		t.Errorf("the import stored %d objects; want finch's two", s.objects(t, "moved/"))
	}
	if err := load(regexp.MustCompile(`(?m)^\{"blob".*/full.*\n`).ReplaceAllString(file, "")); err == nil || !strings.Contains(err.Error(), "lines are missing") {
		t.Errorf("an export that lacks a blob: %v", err)
	}
}
