package probe

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/chirper/chirper/internal/ops/client"
)

// An Account is a demo account that only the holder of a secret can use. Its id can't be guessed
// either, so nobody can take it first.
type Account struct{ ID, Name, Password string }

// NewAccount makes "probe-egret" into the id "probe-egret-1a2b3c" with the name "Probe Egret".
func NewAccount(bird, secret string) Account {
	sum := sha256.Sum256([]byte(bird + " " + secret))
	return Account{
		ID:       fmt.Sprintf("%s-%x", bird, sum[:3]),
		Name:     cases.Title(language.English).String(strings.ReplaceAll(bird, "-", " ")),
		Password: fmt.Sprintf("%x", sum[3:]),
	}
}

// Join signs the account in, and first makes it unless it exists.
func (a Account) Join(ctx context.Context, visitor client.Client) (client.User, error) {
	return visitor.Join(ctx, a.ID, a.Name, a.Password)
}

func joinAll(ctx context.Context, visitor client.Client, accounts ...Account) ([]client.User, error) {
	users := make([]client.User, len(accounts))
	group, ctx := errgroup.WithContext(ctx)
	for i, account := range accounts {
		group.Go(func() (err error) {
			users[i], err = account.Join(ctx, visitor)
			return err
		})
	}
	return users, group.Wait()
}
