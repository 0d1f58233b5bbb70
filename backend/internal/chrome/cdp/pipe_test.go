package cdp

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

func FuzzPipeFraming(f *testing.F) {
	const limit = 64
	for _, seed := range []string{"", "\x00\x00", "{}\x00{\"id\":1}\x00cut", strings.Repeat("x", limit-1) + "\x00", `{"id":7,"result":"` + strings.Repeat("x", 200) + "\"}\x00{}\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		p := &pipe{reader: bufio.NewReaderSize(iotest.HalfReader(bytes.NewReader(stream)), 16), limit: limit}
		sent := bytes.Split(stream, []byte{0})
		for _, want := range sent[:len(sent)-1] {
			got, err := p.Read()
			require.NoError(t, err)
			if len(want) >= limit {
				want = tooLarge(want)
			}
			require.Equal(t, string(want), string(got))
		}
		_, err := p.Read()
		require.ErrorIs(t, err, io.EOF, "a message that was cut off is not delivered")
	})
}

func TestAnOversizedReplyFailsOnlyItsCall(t *testing.T) {
	stream := `{"id":1,"result":{"data":"` + strings.Repeat("x", 100) + "\"}}\x00" + `{"id":2,"result":{}}` + "\x00"
	from, browser := io.Pipe()
	commands, to := io.Pipe()
	go func() { _, _ = io.Copy(io.Discard, commands) }()
	transport := Pipe(from, to)
	transport.(*pipe).limit = 64
	root := Connect(transport)
	defer root.End(ErrDisconnected)

	command := Command[Empty, Empty]{Method: "Page.printToPDF"}
	first, second := Send(root, command, Empty{}), Send(root, command, Empty{})
	_, err := io.WriteString(browser, stream)
	require.NoError(t, err)
	_, err = first.Wait(t.Context())
	require.ErrorContains(t, err, "larger than")
	_, err = second.Wait(t.Context())
	require.NoError(t, err)
}
