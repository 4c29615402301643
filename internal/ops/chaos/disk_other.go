//go:build !linux

package chaos

import "errors"

const canFillDisk = false

func fillDisk(int) (free func() error, err error) { return nil, errors.ErrUnsupported }
