package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
)

// landscape is a script for a promise of a JPEG file: a sun and hills, in a hue.
func landscape(width, height, hue int) string {
	return fmt.Sprintf(`(async (w, h, hue) => {
		const canvas = new OffscreenCanvas(w, h), pen = canvas.getContext("2d");
		const disc = (x, y, radius, colour) => (pen.fillStyle = colour, pen.beginPath(), pen.arc(x * w, y * h, radius, 0, 7), pen.fill());
		disc(0, 0, w + h, "hsl(" + hue + " 70 82)");
		disc(0.65, 0.38, h / 8, "hsl(45 95 90)");
		disc(0.2, 1.9, 1.35 * h, "hsl(" + hue + " 40 58)");
		disc(0.9, 2.1, 1.4 * h, "hsl(" + hue + " 40 38)");
		return new File([await canvas.convertToBlob({type: "image/jpeg"})], "hills.jpg");
	})(%d, %d, %d)`, width, height, hue)
}

func (b *tab) bytesOf(file string) []byte {
	b.t.Helper()
	return eval[struct{ Base64 []byte }](b, file+`.then(file => file.arrayBuffer())
		.then(bytes => ({base64: btoa(String.fromCharCode(...new Uint8Array(bytes)))}))`).Base64
}

// chooseFile picks a file from the disk, and waits for the page to show that it has taken it.
func (b *tab) chooseFile(file string, taken elements) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "chosen.jpg")
	if err := os.WriteFile(path, b.bytesOf(file), 0o600); err != nil {
		b.t.Fatal(err)
	}
	b.see(css("main [type=file]"))
	b.do(chromedp.SetUploadFiles("main [type=file]", []string{path}))
	b.see(taken)
}

// handOver pastes or drops files on the composer.
func (b *tab) handOver(how string, files ...string) {
	b.t.Helper()
	eval[chromedp.Void](b, fmt.Sprintf(`Promise.all([%s]).then(files => {
		const data = new DataTransfer(), Kind = %[2]q === "paste" ? ClipboardEvent : DragEvent;
		for (const file of files) data.items.add(file);
		%[3]s[0].dispatchEvent(new Kind(%[2]q, {bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data}));
	})`, strings.Join(files, ","), how, composer))
}

// seePictures waits until this many of the elements are pictures that have loaded.
func (b *tab) seePictures(e elements, want int) {
	b.t.Helper()
	b.await("%s.filter(img => img.complete && img.naturalWidth > 0).length === %d", e, want)
}

func (b *tab) boxesOf(e elements) string {
	b.t.Helper()
	return eval[string](b, string(e)+".map(e => [e.offsetWidth, e.offsetHeight].join('x')).join()")
}

// storedFiles is a script for how many entries the page has in IndexedDB.
const storedFiles = `new Promise(tell => indexedDB.open("chirper").onsuccess = ({target: {result: db}}) =>
	db.transaction("files").objectStore("files").count().onsuccess = ({target}) => tell(target.result))`

func TestPicturesAreChosenDescribedPostedAndViewed(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	lark := newAccount(t, "lark")
	line := newLine(t)
	b := signedIn(t, line.URL, lark)
	attachments, send := css(".attachment"), css("main .composer [type=submit]")

	// A file that is no picture says so, and keeps the chirp from going without it.
	b.fill(composer, "Four mornings")
	b.handOver("drop", `new File(['<svg xmlns="http://www.w3.org/2000/svg"/>'], "drawing.png")`)
	b.see(css(".attachment.refused").saying("SVG"))
	b.see(css("main .composer [aria-disabled=true]"))
	b.photograph("picture-refused")
	b.click(attachments.find(".remove"))
	b.handOver("drop", `new File([new Uint8Array(21 << 20)], "huge.jpg")`)
	b.see(css(".complaint").saying("huge.jpg is over 20 MB"))

	answered := make(chan struct{})
	line.through(func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		if r.Method == http.MethodPost {
			select {
			case <-answered:
			case <-r.Context().Done():
			}
		}
		gateway.ServeHTTP(w, r)
	})
	b.chooseFile(landscape(900, 600, 20), attachments.find("progress"))
	close(answered)
	b.handOver("paste", landscape(600, 900, 200))
	b.count(attachments, 2)
	b.handOver("drop", landscape(800, 800, 140), landscape(900, 500, 290), landscape(80, 80, 0))
	b.see(css(".complaint").saying("up to 4 pictures"))
	b.fill(attachments.find("textarea"), "Hills at sunrise, in <b>orange</b>")
	b.reload()
	b.seePictures(attachments.find("img"), 4)
	b.gone(attachments.find("progress"))
	b.inspect("attachments")

	// The tickets are refused once, as they are after a day, and the page uploads the pictures again.
	var expired atomic.Bool
	var uploads atomic.Int32
	line.through(func(w http.ResponseWriter, r *http.Request, gateway http.Handler) {
		if r.Method == http.MethodPost && strings.HasPrefix(r.URL.Path, "/api/media/") {
			uploads.Add(1)
		} else if r.Method == http.MethodPost && !expired.Swap(true) {
			http.Error(w, `{"code":"ticket_expired"}`, http.StatusForbidden)
			return
		}
		gateway.ServeHTTP(w, r)
	})
	b.click(send)
	b.seePictures(chirp("Four mornings").find(".photo"), 4)
	if uploads.Load() < 4 {
		t.Errorf("%d pictures were uploaded again, want all 4", uploads.Load())
	}
	b.await("%s.then(count => count === 0)", storedFiles)

	// An avatar shows beside chirps. A picture needs no words.
	b.click(navLink("Profile"))
	b.click(css("a").saying("Edit profile"))
	b.chooseFile(landscape(300, 400, 330), css(".avatar-editor img"))
	b.photograph("avatar")
	b.click(css(".form [type=submit]"))
	b.seePictures(css(".profile .avatar img"), 1)
	b.click(navLink("Home"))
	b.handOver("paste", landscape(1200, 600, 230))
	b.see(attachments)
	b.click(send)
	b.seePictures(css(".chirp .pictures.of-1 .photo"), 1)
	b.seePictures(css(".chirp .avatar img"), 2)
	b.photograph("pictures")

	first := chirp("Four mornings").find(".picture")
	b.pressOn(first)
	b.see(css("dialog").saying("Picture 1 of 4").saying("Hills at sunrise, in <b>orange</b>"))
	b.seePictures(css("dialog .photo"), 1)
	b.inspect("viewer")
	b.press(kb.ArrowLeft)
	b.see(heading("Picture 4 of 4"))
	b.press(kb.Escape)
	b.await("document.activeElement === %s[0]", first)

	b.click(navLink("Profile"))
	b.click(css("a").saying("Edit profile"))
	b.click(css(".avatar-editor .remove"))
	b.click(css(".form [type=submit]"))
	b.see(chirp("Four mornings"))
	b.gone(css(".avatar img"))
}

func TestWithMediaKilledPicturesKeepTheirBoxesAndPostsWait(t *testing.T) {
	needBrowser(t)
	lark, heron := newAccount(t, "lark"), newAccount(t, "heron")
	heron.Follow(t, lark.ID)
	b := signedIn(t, system.URL, heron)
	upload := func() string {
		t.Helper()
		file := b.bytesOf(landscape(900, 600, 20))
		response := lark.Retry(t, http.MethodPost, "/api/media/"+lark.ID, string(file)).Want(t, http.StatusCreated)
		return apitest.As[struct{ Ticket string }](t, response).Ticket
	}
	lark.Retry(t, http.MethodPatch, "/api/users/"+lark.ID, apitest.JSON{"avatar": upload()}).Want(t, http.StatusOK)
	media := []apitest.JSON{{"ticket": upload(), "alt": "The sun rising behind two hills"}}
	lark.Retry(t, http.MethodPost, "/api/chirps/"+lark.ID, apitest.JSON{"message": "Worth getting up for", "media": media}).Want(t, http.StatusCreated)
	posted := chirp("Worth getting up")
	b.reload()
	b.seePictures(posted.find("img"), 2)
	boxes := b.boxesOf(posted + ".flatMap(e => [e, e.querySelector('.picture')])")

	restart := kill(t, "media")
	b.reload()
	b.see(posted.find(".alt-text").saying("The sun rising"))
	b.see(posted.find(".avatar svg"))
	if now := b.boxesOf(posted + ".flatMap(e => [e, e.querySelector('.picture')])"); now != boxes {
		t.Errorf("without media the chirp and its picture measure %s, and with it %s", now, boxes)
	}

	// A chirp with a picture waits, across a reload, and holds up no other.
	b.handOver("paste", landscape(600, 600, 200))
	b.fill(css(".attachment textarea"), "Blue hills")
	b.post("From the other bank")
	b.post("Words need no media")
	b.see(chirp("Words need no media"))
	b.reload()
	b.seePictures(unsent("other bank").saying("Waiting to send").find("img"), 1)
	b.see(notice.saying("Pictures are unavailable"))
	b.inspect("media-down")
	b.click(navLink("Outbox"))
	b.seePictures(css(".entry").saying("can’t be uploaded yet").find("img"), 1)
	b.photograph("outbox-pictures")
	b.click(navLink("Home"))

	restart()
	b.awaitSent()
	b.seePictures(chirp("other bank").find(`.photo[alt="Blue hills"]`), 1)
	b.seePictures(posted.find("img"), 2)
	b.gone(css(".alt-text"))
	wantEvents(t, heron, "chirp", "ChirpPosted", "ChirpPosted")

	// Signing out forgets a picture that was never posted.
	b.handOver("paste", landscape(80, 80, 0))
	b.await("%s.then(count => count > 0)", storedFiles)
	b.click(css(".sign-out"))
	b.see(heading("Sign in"))
	b.await("%s.then(count => count === 0)", storedFiles)
}
