package gateway

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/forwarded"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/machine"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/telemetry"
)

// hangTimeout is how long an instance may respond to no request at all before another is tried.
const hangTimeout = 2 * time.Second

func newTransport(maxIdle int) http.RoundTripper {
	return &http.Transport{
		DialContext:         machine.Dialer(hangTimeout),
		MaxIdleConns:        maxIdle,
		MaxIdleConnsPerHost: 512,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true,
	}
}

// try sends the request to one instance. Unless that responded, nothing has been written to w.
func (p *proxiedRequest) try(w http.ResponseWriter, r *http.Request, instance locator.Instance) (responded bool) {
	target, err := url.Parse(instance.URL)
	if err != nil {
		return false
	}
	ctx, giveUp := context.WithCancel(r.Context())
	defer giveUp()
	defer p.registry.OnTimeout(instance, giveUp)()
	hanging := time.AfterFunc(hangTimeout, func() {
		if p.hangs(instance) {
			giveUp()
		}
	})
	defer hanging.Stop()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { p.connections.Add(1) }})

	proxy := httputil.ReverseProxy{
		Transport:  p.upstream,
		BufferPool: buffers,
		Rewrite:    func(pr *httputil.ProxyRequest) { p.rewrite(pr, target) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if problem.Is(err, problem.Overloaded) { // Another instance's response would find no room either.
				problem.Write(w, err)
				responded = true
			}
		},
		ModifyResponse: func(res *http.Response) (err error) {
			hanging.Stop()
			p.lastResponse.Add(instance.ID, time.Now())
			switch {
			case res.StatusCode == http.StatusSwitchingProtocols:
				res.Body = p.openSocket(ctx, res.Body.(io.ReadWriteCloser))
			case res.StatusCode == http.StatusServiceUnavailable && isWrite(r) && p.connections.Load() > 1:
				err = errors.New("a 503 would tell the client that nothing happened, but an earlier try may have written")
			case isDownload(res):
				err = server.Responding(r.Context(), downloadBytes)
			default:
				err = readWhole(r, res)
				p.awaitRevocation(r, res)
			}
			if responded = err == nil; responded && res.Header.Get("Cache-Control") != "" {
				w.Header().Del("Cache-Control") // The proxy would add the service's to the default.
			}
			return err
		},
	}
	proxy.ServeHTTP(w, r.WithContext(ctx))
	return responded
}

// hangs reports whether it is better to try another instance. One that responds to other requests is
// only busy, and doing its work twice would make that worse. An upload may take long by itself.
func (p *proxiedRequest) hangs(instance locator.Instance) bool {
	last, _ := p.lastResponse.Get(instance.ID)
	return !p.isUpload && time.Since(last) >= hangTimeout && len(p.candidates()) > 1 && p.retries.Tokens() >= 1
}

// A body is a request's, which has arrived whole and can be sent any number of times.
type body interface {
	io.ReaderAt
	Size() int64
}

func (p *proxiedRequest) rewrite(pr *httputil.ProxyRequest, target *url.URL) {
	pr.SetURL(target)
	forwarded.Pass(pr.In, pr.Out)
	pr.Out.Host = pr.In.Host // A socket's origin is checked against it.
	pr.Out.Header.Del("Expect")
	pr.Out.Body, pr.Out.ContentLength, pr.Out.TransferEncoding = nil, p.body.Size(), nil
	if p.body.Size() > 0 {
		// With GetBody, the transport retries by itself if a kept-alive connection turns out to be closed.
		pr.Out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(p.body, 0, p.body.Size())), nil }
		pr.Out.Body, _ = pr.Out.GetBody()
	}
	server.PassTimeLeft(pr.Out)
	telemetry.PassTrace(pr.Out)
}

// readWhole makes an instance that dies halfway through its response a failed try like any other.
// Responses are paged, so they are small.
func readWhole(r *http.Request, res *http.Response) error {
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if err != nil {
		return err
	}
	res.Body, res.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	if isWrite(r) {
		return server.Responding(r.Context(), 0) // It has happened, so it must not be refused.
	}
	return server.Responding(r.Context(), len(body))
}

// Without a pool, the proxy allocates 32 KiB for each request.
var buffers = &bufferPool{sync.Pool{New: func() any { return new([32 << 10]byte) }}}

type bufferPool struct{ pool sync.Pool }

func (b *bufferPool) Get() []byte    { return b.pool.Get().(*[32 << 10]byte)[:] }
func (b *bufferPool) Put(buf []byte) { b.pool.Put((*[32 << 10]byte)(buf)) }
