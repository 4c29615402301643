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
//   - Input: [Decode], [Param], [UserID], and package kit/text.
//   - Writes that are safe to repeat: [Execute].
//   - Reading one's own writes: [After].
//   - Lists: [PageOf], or [Paging] and [Page].
//   - Errors: [Problem].
//   - WebSockets: [ServeSocket].
//   - Costly work that clients must share: package kit/fair.
//   - A write to another service: [Env.Call].
//
// Package kit/run runs a service as a program. examples/bookmarks is a whole one.
package kit
