package cdp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// MaxMessage is the largest message that is taken from a browser.
const MaxMessage = 128 << 20

var replyStart = regexp.MustCompile(`^\{"id":(\d{1,18}),`)

type pipe struct {
	reader *bufio.Reader
	from   io.Closer
	to     io.WriteCloser
	limit  int
}

// Pipe is the transport of --remote-debugging-pipe, on which a zero byte ends each message.
func Pipe(from io.ReadCloser, to io.WriteCloser) Transport {
	return &pipe{reader: bufio.NewReaderSize(from, 64<<10), from: from, to: to, limit: MaxMessage}
}

func (p *pipe) Read() ([]byte, error) {
	var message []byte
	for {
		chunk, err := p.reader.ReadSlice(0)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if len(message) <= p.limit {
			message = append(message, chunk...)
		}
		if err != nil {
			continue
		}
		if len(message) > p.limit {
			return tooLarge(message), nil
		}
		return message[:len(message)-1], nil
	}
}

func (p *pipe) Write(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.to.Close(), p.from.Close()) }

// tooLarge stands in for a message over the limit, given its start: a reply fails its
// call and an event is lost, so that one page cannot end the connection for all.
func tooLarge(start []byte) []byte {
	id := []byte("0")
	if match := replyStart.FindSubmatch(start[:min(len(start), 32)]); match != nil {
		id = match[1]
	}
	return fmt.Appendf(nil, `{"id":%s,"error":{"code":-32000,"message":"the reply is larger than %d MB"}}`, id, MaxMessage>>20)
}
