package media

import (
	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
	"github.com/chirper/chirper/services/media/mediaapi"
)

type archivedPicture struct {
	ID           string `json:"id"`
	URL          string `json:"url"`
	ThumbnailURL string `json:"thumbnailUrl"`
	holding
}

func (s *service) serveArchive(routes kit.Router) {
	archive.Serve(s.env, routes, []kit.Awaiter{s.holdings.projection},
		archive.Rows("pictures", s.holdings.pictures, func(row eventstore.Entry[holding]) archivedPicture {
			ref := mediaapi.Ref{UserID: row.Key, PictureID: row.Sort}
			return archivedPicture{ref.PictureID, ref.URL(), ref.ThumbnailURL(), row.Value}
		}))
}
