package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/testing/tools"
	"github.com/chirper/chirper/kit"
)

func TestASiteBehindNginx(t *testing.T) {
	needBrowser(t)
	tools.Nginx.Need(t)
	t.Parallel()
	proxy := newNginx(t)
	system := systemtest.Start(t, "--no-seed", "--public-url", proxy.URL, "--trusted-proxy", "127.0.0.1")
	proxy.start(t, system.URL)
	signIn := func(from, id, password string) http.Response {
		return proxy.send(from, "POST", proxy.URL+"/api/login", fmt.Sprintf(`{"userId":%q,"password":%q}`, id, password))
	}
	wren := apitest.New(system.URL).SignUp(t, "wren")

	t.Run("two people see each other live", func(t *testing.T) { journey(t, proxy.URL) })

	// The journey alone would pass with no socket, only later, since the page then polls.
	t.Run("the page's sockets open", func(t *testing.T) {
		b := newBrowser(t, proxy.URL)
		b.open("/")
		if first := eval[string](b, `new Promise(tell => {
			const socket = new WebSocket("wss://" + location.host + "/api/chirpstream/live");
			socket.onopen = socket.onerror = event => tell(event.type);
		})`); first != "open" {
			t.Errorf("the socket's first event is %s", first)
		}
	})

	t.Run("a picture of the largest size gets through", func(t *testing.T) {
		file := apitest.PNG() + strings.Repeat("\x00", kit.MaxUpload-len(apitest.PNG()))
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, proxy.URL+"/api/media/wren", strings.NewReader(file))
		req.Header.Set("Authorization", "Bearer "+wren.Token)
		res, err := proxy.trusting.RoundTrip(req)
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		if res.StatusCode != http.StatusCreated {
			t.Errorf("got %s", res.Status)
		}
	})

	t.Run("the cookie is Secure", func(t *testing.T) {
		if res := signIn("127.0.0.1", wren.ID, apitest.Password); len(res.Cookies()) != 1 || !res.Cookies()[0].Secure {
			t.Errorf("got %s with the cookies %v", res.Status, res.Cookies())
		}
	})

	t.Run("a guesser locks out only their own address", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("only Linux has more than one loopback address")
		}
		testenv.Eventually(t, "the guesser to be locked out", func() bool {
			return signIn("127.0.0.2", wren.ID, "wrong").StatusCode == http.StatusTooManyRequests
		})
		if res := signIn("127.0.0.3", wren.ID, apitest.Password); res.StatusCode != http.StatusOK {
			t.Errorf("the user got %s", res.Status)
		}
	})

	t.Run("plain HTTP is sent to TLS", func(t *testing.T) {
		if res := proxy.send("127.0.0.1", "GET", proxy.plainURL+"/@wren?a=b", ""); res.Header.Get("Location") != proxy.URL+"/@wren?a=b" {
			t.Errorf("got %s with %v", res.Status, res.Header)
		}
	})

	t.Run("the locator is hidden, and no token is logged", func(t *testing.T) {
		if res := proxy.send("127.0.0.1", "GET", proxy.URL+"/internal/locator?token=private", ""); res.StatusCode != http.StatusNotFound {
			t.Errorf("got %s", res.Status)
		}
		var log []byte
		testenv.Eventually(t, "the request to be logged", func() bool {
			log, _ = os.ReadFile(filepath.Join(proxy.dir, "chirper.log"))
			return strings.Contains(string(log), "/internal/locator")
		})
		if strings.Contains(string(log), "private") {
			t.Errorf("the access log has the token:\n%s", log)
		}
	})
}
