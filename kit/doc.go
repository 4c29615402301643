// Package kit is what a service needs around its entities and projections: routes, sign-in, problems,
// paging and sockets. Chirper's own services are built from it, and from nothing that yours can't import.
//
// A service is one function, which gets an [Env] and returns a [Service]:
//
//	func main() { run.Main("notes", open) }
//
//	func open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
//		log, err := env.OpenLog(ctx)
//		if err != nil {
//			return nil, err
//		}
//		s := &service{env: env, notes: eventstore.NewEntities(log, entity)}
//		routes := kit.NewRouter()
//		routes.Put("/api/notes/{id}/{item}", s.put)
//		return &kit.Service{Routes: routes, Log: log}, nil
//	}
//
// Routes that use this package follow the rules of docs/api.md:
//
//   - Sign-in: [Env.User] and [Env.Self].
//   - Input: [Decode], [Param], [UserID], and package kit/text. For a file, [Router.Upload].
//   - Writes that are safe to repeat: [Execute].
//   - Reading one's own writes: [After].
//   - Lists: [PageOf], or [Paging] and [Page]. For one that leaves rows out, [Sift].
//   - Errors: [Problem].
//   - WebSockets: [ServeSocket].
//   - Costly work that clients must share: package kit/fair.
//   - A write to another service: [Env.Call].
//
// A service that holds users' data also needs kit/erasure, to forget a deleted account, and kit/archive, to let
// a user download theirs. One that shows people to each other needs kit/accounts.
//
// Package kit/run runs a service as a program. examples/bookmarks is a whole one.
package kit
