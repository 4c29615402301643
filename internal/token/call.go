package token

import (
	"net/http"
	"strings"
	"time"
)

const callLife = time.Minute

// Call returns a bearer token that signs a service in under its own account, for the method and path
// of one request.
func (k *Keys) Call(account string, r *http.Request, issued time.Time) string {
	return k.current().common.sign(callKind, about(account+" "+target(r), issued.Add(callLife))).Token
}

// caller returns the account of the service that signed this request.
func (k *Keys) caller(r *http.Request) (account string, valid bool) {
	call, err := k.check(callKind, bearer(r))
	account, signedFor, _ := strings.Cut(call.Subject, " ")
	return account, err == nil && signedFor == target(r)
}

func target(r *http.Request) string { return r.Method + " " + r.URL.EscapedPath() }
