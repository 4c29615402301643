package demo

import (
	"context"
	"net/http"
	"strings"
)

// verify has no deadline, as it takes as long as the logs are.
func (s *story) verify(ctx context.Context) error {
	if err := s.gateway.Do(ctx, http.MethodPost, "/api/operator/verify", nil, &s.Verdicts); err != nil {
		return err
	}
	if len(s.Verdicts) == 0 {
		s.recordBroken("there was no read model to verify")
	}
	for _, v := range s.Verdicts {
		result := "agrees"
		if !v.OK {
			result = "DIFFERS"
			s.recordBroken("%s isn't verified (%s)", v.Name, strings.Join(v.Problems, ", "))
		}
		s.say("  %-26s %-8s rows: %d", v.Name, result, v.Rows)
	}
	return nil
}
