package bridge

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/phrase"

	"github.com/gorilla/websocket"
)

// Any program can listen on a loopback port or connect to one, so each side proves that it
// knows a key without sending it: Pillion first, then the extension if it has been paired.

const (
	handshakeTimeout = 10 * time.Second
	// The most that a peer may send in one message before it has authenticated.
	strangerLimit = 8 << 10
	maxNameLength = 60
)

// The extension reports which of the browser's interfaces it found. It can do without the others.
var neededCapabilities = []string{"tabs", "debugger"}

var (
	profileID  = regexp.MustCompile(`^[\w-]{16,64}$`)
	unreadable = regexp.MustCompile(`[\p{C}\s]+`)
)

type challenge struct {
	Nonce string `json:"nonce"`
	Proof string `json:"proof,omitempty"`
}

// hello is how an extension introduces its browser profile.
type hello struct {
	Protocol     int      `json:"protocol"`
	Capabilities []string `json:"capabilities"`
	Profile      string   `json:"profile"`
	Name         string   `json:"name"`
	// Product is, for example, "Edge/140.0.0.0".
	Product string `json:"product"`
	Mac     bool   `json:"mac"`
	Proof   string `json:"proof"`

	nonce string
}

// prove covers the port, so that a program on another one cannot pass the real answer on.
func prove(key, role string, port int, nonce string) string {
	mac := hmac.New(sha256.New, []byte(key))
	_, _ = fmt.Fprintf(mac, "%s\n%d\n%s", role, port, nonce)
	return hex.EncodeToString(mac.Sum(nil))
}

func shakeHands(conn *websocket.Conn, serverKey string, port int) (hello, error) {
	conn.SetReadLimit(strangerLimit)
	_ = conn.SetReadDeadline(time.Now().Add(handshakeTimeout))
	var theirs challenge
	if err := conn.ReadJSON(&theirs); err != nil {
		return hello{}, err
	}
	peer := hello{nonce: rand.Text()}
	if err := conn.WriteJSON(challenge{peer.nonce, prove(serverKey, "pillion", port, theirs.Nonce)}); err != nil {
		return hello{}, err
	}
	if err := conn.ReadJSON(&peer); err != nil {
		return hello{}, err
	}
	if !profileID.MatchString(peer.Profile) {
		return hello{}, errors.New("the profile has no usable id")
	}
	peer.Name, peer.Product = label(peer.Name), label(peer.Product)
	return peer, conn.SetReadDeadline(time.Time{})
}

func (h hello) proves(key string, port int) bool {
	return hmac.Equal([]byte(h.Proof), []byte(prove(key, "extension", port, h.nonce)))
}

// mismatch says what to update, or is "" when the two sides are compatible.
func (h hello) mismatch() string {
	if misfit := h.misfit(); misfit != nil {
		return misfit.Error()
	}
	return ""
}

func (h hello) misfit() *phrase.Message {
	switch {
	case h.Protocol > protocolVersion:
		return phrase.New("The extension is newer than Pillion. Update Pillion.")
	case h.Protocol < protocolVersion:
		return phrase.New(
			"The extension is older than Pillion. " +
				"Run `pillion pair --path`, then reload the extension on the browser's extensions page.")
	}
	for _, needed := range neededCapabilities {
		if !slices.Contains(h.Capabilities, needed) {
			return phrase.New(
				"This browser gives extensions no {name} interface. "+
					"Update the browser, or ask its administrator to allow that.", needed)
		}
	}
	return nil
}

// label makes a peer's text fit one line of a terminal or a list.
func label(text string) string {
	return fmt.Sprintf("%.*s", maxNameLength, strings.TrimSpace(unreadable.ReplaceAllString(text, " ")))
}
