package blob

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// A bucket has an object for each blob.
type bucket struct {
	client       *minio.Client
	name, prefix string // The prefix is empty, or ends in a slash.
}

func openBucket(location string) (Store, error) {
	u, err := url.Parse(location)
	if err != nil { // Its text would show the secret.
		return nil, errors.New("the URL is malformed: write s3://BUCKET/PREFIX?endpoint=URL, with percent codes in a key or secret")
	}
	if err := s3utils.CheckValidBucketName(u.Host); err != nil {
		return nil, fmt.Errorf("%w: write s3://BUCKET/PREFIX?endpoint=URL", err)
	}
	query := u.Query()
	for name := range query {
		if name != "endpoint" && name != "region" {
			return nil, fmt.Errorf("the URL takes endpoint and region, not %.30q", name)
		}
	}
	address := query.Get("endpoint")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, errors.New("the URL needs an endpoint with no path, such as ?endpoint=http://127.0.0.1:8333")
	}

	keys := credentials.NewEnvAWS()
	if secret, given := u.User.Password(); given {
		keys = credentials.NewStaticV4(u.User.Username(), secret, "")
	}
	b := bucket{name: u.Host, prefix: strings.TrimLeft(strings.TrimRight(u.Path, "/")+"/", "/")}
	b.client, err = minio.New(endpoint.Host, &minio.Options{
		Creds: keys, Secure: endpoint.Scheme == "https", Region: cmp.Or(query.Get("region"), os.Getenv("AWS_REGION")), MaxRetries: 3,
	})
	return b, err
}

func (b bucket) String() string {
	return fmt.Sprintf("s3://%s/%s at %s", b.name, b.prefix, b.client.EndpointURL())
}

func (b bucket) Put(ctx context.Context, name string, data []byte) error {
	if err := checkName(name); err != nil {
		return err
	}
	// In one request, since the parts of an upload that is cut short would stay where no listing shows them.
	options := minio.PutObjectOptions{DisableMultipart: true, SendContentMd5: true, DisableContentSha256: true}
	_, err := b.client.PutObject(ctx, b.name, b.prefix+name, bytes.NewReader(data), int64(len(data)), options)
	return err
}

func (b bucket) Get(ctx context.Context, name string) ([]byte, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	object, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.prefix+name, minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, err
	}
	defer object.Close()
	return io.ReadAll(object)
}

func (b bucket) DeleteFolder(ctx context.Context, folder string) error {
	if err := checkName(folder); err != nil {
		return err
	}
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix + folder + "/", Recursive: true}) {
		if object.Err != nil {
			return object.Err
		}
		if err := b.client.RemoveObject(ctx, b.name, object.Key, minio.RemoveObjectOptions{}); err != nil {
			return err
		}
	}
	return ctx.Err() // The library just ends the list.
}
