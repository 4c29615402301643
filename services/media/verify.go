package media

import (
	"context"
	"errors"
	"fmt"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/services/media/mediaapi"
)

const mostProblems = 10

// verify checks that every picture that is served has its blobs, and that its key opens them.
func (s *service) verify(ctx context.Context) eventstore.Verdict {
	verdict := eventstore.Verdict{Name: "pictures"}
	err := s.eachUpload(ctx, func(ref mediaapi.Ref) error {
		verdict.Rows++
		if err := s.checkBlobs(ctx, ref); err != nil {
			verdict.Problems = append(verdict.Problems, fmt.Sprintf("picture %s: %v", ref.Key(), err))
		}
		if len(verdict.Problems) == mostProblems {
			return errors.New("and perhaps more")
		}
		return nil
	})
	if err != nil {
		verdict.Problems = append(verdict.Problems, err.Error())
	}
	verdict.OK = len(verdict.Problems) == 0
	return verdict
}

func (s *service) checkBlobs(ctx context.Context, ref mediaapi.Ref) error {
	u, err := s.read(ctx, ref)
	if err != nil || !u.served() {
		return err
	}
	for _, size := range sizes {
		if _, unreadable := s.load(ctx, u.Begun, size); unreadable != nil {
			if u, err = s.read(ctx, ref); err != nil || !u.served() { // It may have been erased meanwhile.
				return err
			}
			return fmt.Errorf("its %s blob in %s: %w", size.name, s.config.Blobs, unreadable)
		}
	}
	return nil
}

// eachUpload visits the pictures that have been uploaded so far.
func (s *service) eachUpload(ctx context.Context, visit func(mediaapi.Ref) error) error {
	end, err := s.log.Heads(ctx)
	if err != nil {
		return err
	}
	return eventstore.FollowTo(ctx, s.log, eventstore.Cursor{}, end.Offsets, func(events []eventstore.Event) error {
		for _, e := range events {
			if uploaded, is := live.As[mediaapi.PictureUploaded](e); is {
				if err := visit(uploaded.Ref); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
