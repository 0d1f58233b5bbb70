package cdp

import (
	"context"
	"encoding/base64"
	"errors"

	"github.com/chromedp/cdproto/io"
)

// ErrTooLarge fails the reading of a stream that is over its limit.
var ErrTooLarge = errors.New("it is too large")

// The generated result assumes that every part is base64.
var readStream = Command[io.ReadParams, struct {
	Data   string `json:"data"`
	Base64 bool   `json:"base64Encoded"`
	EOF    bool   `json:"eof"`
}]{Method: io.CommandRead}

// ReadStream returns all of a stream in the browser, up to limit bytes, and closes it.
func ReadStream(ctx context.Context, s *Session, handle io.StreamHandle, limit int) (data []byte, err error) {
	defer Send(s, io.Close, io.CloseParams{Handle: handle})
	for len(data) <= limit {
		part, err := Call(ctx, s, readStream, io.ReadParams{Handle: handle, Size: 1 << 20})
		if part.Base64 {
			data, err = base64.StdEncoding.AppendDecode(data, []byte(part.Data))
		} else {
			data = append(data, part.Data...)
		}
		if err != nil || part.EOF {
			return data, err
		}
	}
	return nil, ErrTooLarge
}
