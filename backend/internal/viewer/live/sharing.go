package live

import (
	"time"

	"pillion/backend/internal/base/phrase"
)

// Sharing serves the viewer to other devices.
type Sharing interface {
	Status() SharingStatus
	Invite() (Invitation, error)
	Trust(id string, trusted bool) error
	Revoke(id string) error
	Watch(changed func()) (stop func())
}

// Presence knows which agent hosts are running.
type Presence interface {
	Clients() []string
	Watch(changed func()) (stop func())
}

// SharingStatus says where other devices reach the viewer, and which may.
type SharingStatus struct {
	URL     string          `json:"url"`
	Error   *phrase.Message `json:"error"`
	Devices []Device        `json:"devices"`
	// Invitation is set for as long as it works.
	Invitation *Invitation `json:"invitation,omitzero"`
}

// Device is a paired phone or computer.
type Device struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Paired    time.Time `json:"paired"`
	LastSeen  time.Time `json:"lastSeen"`
	Connected bool      `json:"connected"`
	// Trusted is set when it may fill saved sign-ins and change flows.
	Trusted bool `json:"trusted"`
}

// Invitation pairs one device. QR is a PNG of the link.
type Invitation struct {
	Link    string    `json:"link"`
	QR      []byte    `json:"qr"`
	Expires time.Time `json:"expires"`
}
