package member

import "github.com/chirper/chirper/kit"

// FromKit takes the results of a [kit.OpenFunc], and returns them in the form that [Member.Run] takes.
// That has no place for OpenAPI and AsyncAPI fragments.
func FromKit(s *kit.Service, err error) (*Service, error) {
	if err != nil {
		return nil, err
	}
	return &Service{Routes: s.Routes.Chi, Log: s.Log, Consumers: s.Consumers, Projections: s.Projections, Tasks: s.Tasks}, nil
}
