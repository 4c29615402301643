package browser

import (
	"net/http"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/chirper/chirper/internal/testing/apitest"
)

func (l lab) administers() {
	app := apitest.New(l.system.URL)
	lark := app.SignUp(l.t, "lark-of-the-console")
	find := func(typed string) {
		l.fill(css(".find input"), typed)
		l.press(kb.Enter)
	}
	state := func(name string) elements { return css(".account [role=status] .is-" + name) }

	l.click(navLink("Users"))
	l.see(css("body").saying("Find a user to suspend")) // The page before this one has such a field too.
	find("nobody/at all")
	l.see(css(".empty").saying("nobody/at all"))
	find(" @" + strings.ToUpper(lark.ID) + " ")
	l.see(state("active"))

	l.click(control("Suspend @" + lark.ID))
	l.see(state("suspended"))
	app.Retry(l.t, http.MethodPost, "/api/login", apitest.JSON{"userId": lark.ID, "password": apitest.Password}).
		WantProblem(l.t, http.StatusForbidden, "account_suspended")
	l.click(control("Unsuspend @" + lark.ID))
	l.see(state("active"))

	l.click(css(".reset"))
	l.await(`document.activeElement.value?.startsWith(%s)`, quote(l.system.URL+"/reset#"))
	_, code, _ := strings.Cut(eval[string](l.tab, "document.activeElement.value"), "#")
	l.check("user")
	app.Retry(l.t, http.MethodPost, "/api/password-reset", apitest.JSON{"code": code, "password": newPassword}).Want(l.t, http.StatusOK)

	l.system.MustRun(l.t, "kill", "like")
	l.system.MustRun(l.t, "users", "erase", lark.ID)
	l.see(state("erasing"))
	l.await(`%s.map(e => e.textContent).join() === "like down"`, css(".awaited li"))
	l.check("user-erasing")
	l.system.MustRun(l.t, "start", "like")
	l.see(state("erased"))
	l.gone(css(".account button"))

	l.click(css(".account a").saying("history"))
	l.click(css(".events button").saying("UserCreated"))
	l.see(css(".entity h3").saying("personal fields erased"))
	l.gone(css("main").saying("Test " + lark.ID))
}
