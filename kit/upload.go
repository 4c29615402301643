package kit

import (
	"cmp"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"time"
)

// MaxUpload is the most bytes that a route from [Router.Upload] takes.
const MaxUpload = 20 << 20

// A phone may send slowly, but a connection that has gone silent must not keep its place.
const (
	uploadTime    = 15 * time.Minute
	uploadSilence = 30 * time.Second
)

// Upload is Post for a route whose body is a file, which the handler reads with [ReceiveFile]. Only users who
// are signed in reach it. Its body may be large and slow, and its handler has three minutes instead of ten seconds.
func (r Router) Upload(pattern string, h Handler) {
	r.Chi.Method(http.MethodPost, pattern, uploadRoute{Handle(h)})
}

type uploadRoute struct{ http.Handler }

// Uploads returns the patterns that were added with [Router.Upload], in order.
func (r Router) Uploads() []string { return patternsOf[uploadRoute](r) }

// A File is a request's body, kept on disk so that many at once take no memory. It has no name, so not even
// a crash leaves it behind.
type File struct {
	file *os.File
	size int64
}

// Content returns a new reader of the whole file.
func (f *File) Content() *io.SectionReader { return io.NewSectionReader(f.file, 0, f.size) }

// Close frees the file's space.
func (f *File) Close() { _ = f.file.Close() } // Nothing that was written needs to last.

// ReceiveFile reads a body of up to [MaxUpload] into the folder for temporary files.
func ReceiveFile(w http.ResponseWriter, r *http.Request) (*File, error) {
	tooLarge := TooLarge.Errorf("the file is larger than %d MB: scale it down, or save it at a lower quality", MaxUpload>>20)
	if r.ContentLength > MaxUpload {
		return nil, tooLarge
	}
	file, err := os.CreateTemp("", "chirper-upload")
	if err != nil {
		return nil, noRoom(err)
	}
	f, body := &File{file: file}, &patientBody{Reader: r.Body, conn: http.NewResponseController(w), end: time.Now().Add(uploadTime)}
	if err = os.Remove(file.Name()); err == nil {
		f.size, err = io.Copy(file, io.LimitReader(body, MaxUpload+1))
	}
	switch {
	case body.err != nil: // It is the connection that failed, so the same request may succeed.
		err = Unavailable.Errorf("the file stopped arriving after %d bytes: send it again", f.size)
	case err != nil:
		err = noRoom(err)
	case f.size > MaxUpload:
		err = tooLarge
	default:
		_ = body.conn.SetReadDeadline(time.Time{})
		return f, nil
	}
	f.Close()
	return nil, err
}

func noRoom(err error) error {
	slog.Error("can't keep an upload in a temporary file: TMPDIR must name a folder that can be written to", "error", err)
	return Unavailable.Errorf("the server has no room for uploads just now")
}

// A patientBody moves its connection's deadline on for as long as bytes keep coming.
type patientBody struct {
	io.Reader
	conn *http.ResponseController
	end  time.Time
	err  error
}

func (b *patientBody) Read(p []byte) (int, error) {
	_ = b.conn.SetReadDeadline(time.Now().Add(min(uploadSilence, time.Until(b.end)))) // A test's recorder has no deadline.
	n, err := b.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		b.err = cmp.Or(b.err, err)
	}
	return n, err
}
