package clients

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/retry"
)

// There are more devices than accounts, so that writes to one entity overlap.
const devices = 12

var birds = []string{"wren", "finch", "robin", "heron", "swift", "lark", "crow"}

// A Crowd is a few accounts, and the devices on which they act.
type Crowd struct {
	// Basic keeps it to signing up, editing, following, posting, liking and reading.
	Basic bool

	// OperatorToken is for suspending its own users, and making their reset links.
	OperatorToken string

	api       *API
	seed      uint64
	run       string // ends each user id, so that a run can share a system with others
	password  string
	services  []string
	accounts  []string
	tokens    sync.Map // by user or session for signing in, by "user friend" for liking, by URL for a picture, and by "reset SESSION"
	guestbook string   // the chirp that leavers like, repost and answer
	devices   []*device
	lastID    atomic.Int32
	night     atomic.Int64 // the length of the next, if there is one
	underway  sync.Map     // for each try, a channel that its end closes, and its service

	mu     sync.Mutex
	ops    []*history.Op
	first  []string      // each account's first chirp, which is never deleted
	recent []string      // the newest few of all
	ended  []*history.Op // those that were meant to end a session
}

// NewCrowd returns a crowd that uses only the services named. Run is a few lower-case letters and digits.
func NewCrowd(api *API, seed uint64, run string, services []string) *Crowd {
	c := &Crowd{api: api, seed: seed, run: run, password: rand.Text(), services: services}
	for _, bird := range birds {
		c.accounts = append(c.accounts, bird+"_"+run)
	}
	for i := range devices {
		c.devices = append(c.devices, newDevice(c, seed, i))
	}
	return c
}

// Accounts returns the ids of the users who are signed in.
func (c *Crowd) Accounts() []string { return c.accounts }

// Token returns an account's sign-in token.
func (c *Crowd) Token(user string) string {
	stored, _ := c.tokens.Load(user)
	token, _ := stored.(string)
	return token
}

// Ops returns the record, once the crowd has stopped.
func (c *Crowd) Ops() []*history.Op {
	return slices.SortedFunc(slices.Values(c.ops), func(a, b *history.Op) int { return cmp.Compare(a.Start(), b.Start()) })
}

// SetUp signs the accounts up and in. Each then follows all the others and posts.
func (c *Crowd) SetUp(ctx context.Context) error {
	if err := c.eachAccount(ctx, c.join); err != nil {
		return err
	}
	err := c.eachAccount(ctx, c.followAndPost)
	if slices.Sort(c.first); err != nil || c.Basic {
		return err
	}
	posted := c.write(history.Post, c.accounts[0], "")
	err = c.inTurn(ctx, posted, c.write(history.SignUp, c.nomad(), ""))
	if c.guestbook = posted.Chirp(); err != nil {
		return err
	}
	return c.setUpLurker(ctx)
}

// Resume has each account follow, post and like again. A system that refused every request would pass
// all the other checks.
func (c *Crowd) Resume(ctx context.Context) error {
	return c.eachAccount(ctx, func(ctx context.Context, user string) error {
		next := c.accounts[(slices.Index(c.accounts, user)+1)%len(c.accounts)]
		if _, err := c.complete(ctx, c.write(history.Follow, user, next)); err != nil {
			return err
		}
		posted, err := c.complete(ctx, c.write(history.Post, user, ""))
		if err == nil {
			_, err = c.complete(ctx, c.write(history.Like, user, user+"/"+posted.Response.UUID))
		}
		return err
	})
}

func (c *Crowd) eachAccount(ctx context.Context, do func(ctx context.Context, user string) error) error {
	var all errgroup.Group
	for _, user := range c.accounts {
		all.Go(func() error { return do(ctx, user) })
	}
	return all.Wait()
}

func (c *Crowd) join(ctx context.Context, user string) error {
	return c.inTurn(ctx, c.write(history.SignUp, user, ""), c.read(history.SignIn, user, user))
}

func (c *Crowd) followAndPost(ctx context.Context, user string) error {
	for _, friend := range c.accounts {
		if friend == user {
			continue
		}
		if _, err := c.complete(ctx, c.write(history.Follow, user, friend)); err != nil {
			return err
		}
	}
	res, err := c.complete(ctx, c.write(history.Post, user, ""))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.first = append(c.first, user+"/"+res.Response.UUID)
	return err
}

// complete tries an operation until its outcome is definite, and fails unless it is done.
func (c *Crowd) complete(ctx context.Context, op *history.Op) (response, error) {
	for {
		res := c.try(ctx, op, tryTimeout)
		if res.Outcome == history.Done {
			return res, nil
		}
		if !isTransient(res.Status) || !retry.Pause(ctx, 200*time.Millisecond) {
			return res, fmt.Errorf("%s does not succeed: %s", op, res.Error)
		}
	}
}

// inTurn completes one operation after another, until one fails.
func (c *Crowd) inTurn(ctx context.Context, ops ...*history.Op) error {
	for _, op := range ops {
		if _, err := c.complete(ctx, op); err != nil {
			return err
		}
	}
	return nil
}

// Act keeps every device busy until stop is closed, and returns when each has finished its try or its story.
func (c *Crowd) Act(ctx context.Context, stop <-chan struct{}) {
	var telling sync.WaitGroup
	defer telling.Wait()
	for i, story := range c.stories() {
		telling.Go(func() { newDevice(c, c.seed, devices+i).repeat(ctx, stop, story) })
	}
	c.eachDevice(func(d *device) { d.act(ctx, stop) })
}

// Flush sends again each write whose outcome is unknown, until the outcome is definite or ctx ends.
func (c *Crowd) Flush(ctx context.Context) {
	c.eachDevice(func(d *device) {
		for _, op := range d.outbox {
			_, _ = c.complete(ctx, op) // The record shows how it went.
		}
	})
}

// Underway notes the requests to some services that have begun. Wait returns when those have ended.
func (c *Crowd) Underway(services []string) (wait func()) {
	var tries []chan struct{}
	for ended, service := range c.underway.Range {
		if slices.Contains(services, service.(string)) {
			tries = append(tries, ended.(chan struct{}))
		}
	}
	return func() {
		for _, ended := range tries {
			<-ended
		}
	}
}

func (c *Crowd) eachDevice(do func(*device)) {
	var all sync.WaitGroup
	for _, d := range c.devices {
		all.Go(func() { do(d) })
	}
	all.Wait()
}

func (c *Crowd) read(kind history.Kind, user, target string) *history.Op {
	return &history.Op{ID: int(c.lastID.Add(1)), Kind: kind, User: user, Target: target}
}

// write puts the operation's number in its text, so that its event can be told from all others.
func (c *Crowd) write(kind history.Kind, user, target string) *history.Op {
	op := c.read(kind, user, target)
	op.Key = fmt.Sprintf("%s-%d", c.run, op.ID)
	switch kind {
	case history.SignUp, history.Edit:
		op.Text = fmt.Sprintf("Chaos bird %d", op.ID)
	case history.Post, history.Schedule:
		op.Text = fmt.Sprintf("Chirp %d %s", op.ID, c.topic(op.ID))
	}
	return op
}

// topic is one of a hundred hashtags of this run.
func (c *Crowd) topic(n int) string { return fmt.Sprintf("#t%02d%s", n%100, c.run) }

// try sends an operation once more, and records what came of it.
func (c *Crowd) try(ctx context.Context, op *history.Op, timeout time.Duration) response {
	ended := make(chan struct{})
	c.underway.Store(ended, op.Kind.Service())
	defer func() { close(ended); c.underway.Delete(ended) }()
	r := c.request(op)
	r.Timeout, r.Gateway = timeout, op.Gateway
	res := c.api.try(ctx, r)
	if res.Outcome == history.Done {
		c.keepToken(op, res.body)
	}
	if res.Outcome.Definite() && (op.Key != "" || op.Kind == history.ReadUser || op.Kind == history.ReadPicture) {
		res.Digest = digestOf(res.body)
		_ = json.Unmarshal(res.body, &res.Response) // Some responses have no body.
	}
	if op.Tries = append(op.Tries, res.Try); len(op.Tries) == 1 {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.ops = append(c.ops, op)
	}
	return res
}

// keepToken keeps the first of each name, but the newest friend token. That stays valid after an unfollow, for an hour.
func (c *Crowd) keepToken(op *history.Op, body []byte) {
	var given struct{ Token, Ticket, URL, Link string }
	_ = json.Unmarshal(body, &given) // Some responses have no body.
	switch op.Kind {
	case history.SignIn:
		c.tokens.LoadOrStore(op.Target, given.Token)
	case history.Follow:
		c.tokens.Store(op.User+" "+op.Target, given.Token)
	case history.Upload:
		c.tokens.LoadOrStore(given.URL, given.Ticket)
	case history.MakeResetLink:
		c.tokens.Store("reset "+op.Target, given.Link)
	}
}
