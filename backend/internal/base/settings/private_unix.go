//go:build unix

package settings

import "os"

func makePrivate(folder string) error { return os.MkdirAll(folder, 0o700) }
