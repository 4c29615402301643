package contracts_test

import (
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
)

func (s scene) archives(t *testing.T) {
	for _, service := range apitest.As[[]string](t, s.call(t, s.visitor, "GET /api/archive", nil, 200)) {
		s.call(t, s.wren.Client, "GET /api/archive/"+service+"/wren", nil, 200)
		s.call(t, s.finch.Client, "GET /api/archive/"+service+"/finch", nil, 200)
	}
}
