// Package blob stores what is too large for an event: in a folder, or in a bucket of any store that speaks S3.
// An event then holds the blob's name (a claim check).
//
// A blob that was [Seal]ed can't be read without its key. Keep the key in a private event, and redacting that
// event destroys every copy of the blob, wherever backups have taken it (crypto-shredding).
package blob

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// ErrNotFound is the error for a name that has no blob.
var ErrNotFound = errors.New("there is no such blob")

// A Store holds blobs under names such as "a/b/c". No name may be the folder of another.
type Store interface {
	// Put returns once the blob is durable. A reader finds the whole of it, or nothing.
	Put(ctx context.Context, name string, data []byte) error

	Get(ctx context.Context, name string) ([]byte, error)

	// DeleteFolder deletes all blobs whose names start with folder and a slash, and whatever a Put that was
	// cut short has left there. There need not be any.
	DeleteFolder(ctx context.Context, folder string) error

	// String says where the store is, without any secret.
	String() string
}

// Open returns the store at a location, without connecting to it. That is a folder's path, or
//
//	s3://[KEY:SECRET@]BUCKET[/PREFIX]?endpoint=URL[&region=REGION]
//
// Credentials that are not in the URL come from AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN.
// With none, requests are not signed. The endpoint is the only host that is ever contacted.
func Open(location string) (Store, error) {
	location = strings.TrimSpace(location)
	switch scheme, rest, isURL := strings.Cut(location, "://"); {
	case location == "":
		return nil, errors.New("name a folder, or a bucket as s3://BUCKET/PREFIX?endpoint=URL")
	case !isURL:
		return folder(location), nil
	case strings.EqualFold(scheme, "file"):
		return folder(rest), nil
	case strings.EqualFold(scheme, "s3"):
		return openBucket(location)
	default:
		return nil, fmt.Errorf("%.20s:// is not supported: name a folder, or a bucket as s3://BUCKET/PREFIX?endpoint=URL", scheme)
	}
}

// No part starts with a dot, so no name leads out of the store.
var validName = regexp.MustCompile(`^[\w~-][\w~.-]*(/[\w~-][\w~.-]*)*$`)

func checkName(name string) error {
	if len(name) > 250 || !validName.MatchString(name) {
		return fmt.Errorf("a blob can't have the name %.80q", name)
	}
	return nil
}
