// Package text forwards to kit/text.
package text

import "github.com/chirper/chirper/kit/text"

const MaxUsers = text.MaxUsers

type Links = text.Links

var UserID, UserIDs, UUID, Message, FindLinks = text.UserID, text.UserIDs, text.UUID, text.Message, text.FindLinks
