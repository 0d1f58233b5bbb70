package stream

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASlowViewerSkipsFramesAndTheFastestSetsThePace(t *testing.T) {
	s := &Stream{receivers: map[*Receiver]struct{}{}}
	slow, fast := NewReceiver(true), NewReceiver(true)
	s.Add(slow)
	s.Add(fast)
	var taken []byte
	for number := range byte(5) {
		s.publish(&frame{message: []byte{number}})
		taken = append(taken, slow.Take()...)
		assert.Equal(t, []byte{number}, fast.Take())
		fast.Drawn()
		assert.True(t, s.hasRoom())
	}
	s.Remove(fast)
	assert.False(t, s.hasRoom())
	slow.Drawn()
	assert.Equal(t, []byte{0, 1, 4}, append(taken, slow.Take()...))

	s.Add(fast)
	s.Remove(fast)
	assert.Nil(t, fast.Take(), "a frame of the tab that it has left")
}
