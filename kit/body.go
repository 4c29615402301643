package kit

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"
)

const maxBody = 256 << 10

// Body reads a request's body, up to 256 KiB.
func Body(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, TooLarge.Errorf("the body is larger than %d KiB", maxBody>>10)
	} else if err != nil {
		return nil, Invalid.Errorf("the body could not be read: %v", err)
	}
	return body, nil
}

// Decode reads a JSON body, and ignores fields that it doesn't know.
func Decode[T any](w http.ResponseWriter, r *http.Request) (value T, err error) {
	body, err := Body(w, r)
	if err != nil {
		return value, err
	}
	if !utf8.Valid(body) {
		return value, Invalid.Errorf("the body is not UTF-8") // Decoding would silently change the text.
	}
	err = json.Unmarshal([]byte(strings.TrimPrefix(string(body), "\ufeff")), &value)
	wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return value, nil
	case !mistyped:
		return value, Invalid.Errorf("the body is not JSON: %v", err)
	case wrong.Field == "":
		return value, Invalid.Errorf("the body must be a JSON object")
	}
	if number, ok := strings.CutPrefix(wrong.Value, "number "); ok {
		return value, Invalid.Errorf("%s must be a whole number, and within range, unlike %.30s", wrong.Field, number)
	}
	return value, Invalid.Errorf("%s can't be a JSON %s", wrong.Field, wrong.Value)
}

// JSON responds with a value.
func JSON(w http.ResponseWriter, status int, value any) error {
	return encoded(w, status, json.Marshal, value)
}

func encoded(w http.ResponseWriter, status int, marshal func(any) ([]byte, error), value any) error {
	body, err := marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // If the client has gone there is nobody to tell.
	return nil
}

// NoContent responds with no body.
func NoContent(w http.ResponseWriter) error {
	w.WriteHeader(http.StatusNoContent)
	return nil
}
