package stream

import (
	"encoding/binary"
	"slices"

	"github.com/go-json-experiment/json"
)

// FrameHeader starts a binary message: two bytes of length, this as JSON, then a JPEG.
type FrameHeader struct {
	Tab string `json:"tab"`
	// Width and Height are what the picture covers, in the page's CSS pixels.
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// PageScale is the page's own pinch zoom.
	PageScale float64 `json:"pageScale"`
	// Sharp marks the full-quality picture taken once motion has stopped.
	Sharp bool `json:"sharp"`
}

// frame is one picture, as the binary message that carries it.
type frame struct {
	FrameHeader
	message []byte
	// local is set when the page showed a file of this computer.
	local bool
}

func newFrame(header FrameHeader, picture []byte) *frame {
	text, _ := json.Marshal(header)
	//nolint:gosec // A header is about 100 bytes.
	return &frame{
		FrameHeader: header, message: slices.Concat(binary.BigEndian.AppendUint16(nil, uint16(len(text))), text, picture),
	}
}
