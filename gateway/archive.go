package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/kit"
)

// A user's archive is the one response that isn't paged. So it is passed on as it comes, for as long as that takes.
const archivePath = "/api/archive"

// downloadBytes is about what a download holds in buffers.
const downloadBytes = 64 << 10

func isArchive(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, archivePath+"/") }

// listArchives names the services that have a share of a user's data. One that has been down since this
// gateway started may have one, so it is named too.
func (g *gateway) listArchives(w http.ResponseWriter, _ *http.Request) error {
	<-g.registry.Complete()
	names := slices.DeleteFunc(g.registry.Names(), func(name string) bool {
		_, seen := g.registry.Service(name)
		return seen && g.routing.table.Load().routes["GET "+archivePath+"/"+name+"/{}"].service != name
	})
	return kit.JSON(w, http.StatusOK, append([]string{}, names...))
}

// downloading is a transport that frees an archive from its request's deadline, once it has begun.
type downloading struct{ http.RoundTripper }

func (t downloading) RoundTrip(req *http.Request) (*http.Response, error) {
	if !isArchive(req) {
		return t.RoundTripper.RoundTrip(req)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(req.Context()))
	untie := context.AfterFunc(req.Context(), cancel)
	res, err := t.RoundTripper.RoundTrip(req.WithContext(ctx))
	if err == nil && res.StatusCode == http.StatusOK && untie() {
		context.AfterFunc(req.Context(), func() {
			if !errors.Is(req.Context().Err(), context.DeadlineExceeded) {
				cancel() // The client has left, or the instance is lost.
			}
		})
		res.Body = &download{res.Body, cancel}
	}
	return res, err
}

// A download is an archive's body. It fails if the service stalls.
type download struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (d *download) Read(p []byte) (int, error) {
	defer time.AfterFunc(server.StallTimeout, d.cancel).Stop()
	return d.ReadCloser.Read(p)
}

func (d *download) Close() error {
	defer d.cancel()
	return d.ReadCloser.Close()
}

func isDownload(res *http.Response) bool {
	_, is := res.Body.(*download)
	return is
}
