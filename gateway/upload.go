package gateway

import (
	"io"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/fair"
)

// uploadLimits bound the temporary files, which have up to [kit.MaxUpload] each.
var uploadLimits = fair.Limits{What: "uploads", Size: 80, Reserve: 40}

// lingerTime is how long the rest of a refused upload is read. Many clients look for a response only when
// they have sent everything, and would see nothing but a broken connection.
const lingerTime = time.Second

// upload forwards a request whose body is a file. It takes all of the file first. So a slow client holds
// nothing of the service's, and the request can be tried on another instance.
func (p *proxiedRequest) upload(w http.ResponseWriter, r *http.Request, forward http.Handler) error {
	file, release, err := p.receive(w, r)
	if err != nil {
		if r.Header.Get("Expect") == "" { // A client that sent this has not begun, and reading would tell it to.
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(lingerTime))
			_, _ = io.Copy(io.Discard, r.Body)
		}
		server.LimitWriting(w)
		return err
	}
	defer release()
	defer file.Close()
	p.body, p.isUpload = file.Content(), true
	forward.ServeHTTP(w, server.AsUpload(r))
	return nil
}

func (p *proxiedRequest) receive(w http.ResponseWriter, r *http.Request) (file *kit.File, release func(), err error) {
	if p.Classic {
		p.signInByPath(r)
	}
	if _, err := p.Keys.User(r); err != nil {
		return nil, nil, err
	}
	if len(p.candidates()) == 0 {
		return nil, nil, kit.Unavailable.Errorf("the %s service is down", p.service)
	}
	if release, err = p.uploads.Take(fair.WithClient(r.Context(), fair.ClientOf(p.Keys, r)), 1); err != nil {
		return nil, nil, err
	}
	if file, err = kit.ReceiveFile(w, r); err != nil {
		release()
	}
	return file, release, err
}
