package server

import (
	"time"

	"pillion/backend/internal/base/phrase"

	"github.com/skip2/go-qrcode"
)

// SharingStatus says where other devices reach the viewer, and which may.
type SharingStatus struct {
	URL     string          `json:"url"`
	Error   *phrase.Message `json:"error"`
	Devices []Device        `json:"devices"`
}

// Device is a paired phone or computer.
type Device struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Paired    time.Time `json:"paired"`
	LastSeen  time.Time `json:"lastSeen"`
	Connected bool      `json:"connected"`
}

// Invitation pairs one device. QR is a PNG of the link.
type Invitation struct {
	Link    string    `json:"link"`
	QR      []byte    `json:"qr"`
	Expires time.Time `json:"expires"`
}

// Status says where the viewer is shared, or why it is not, and with whom.
func (s *Sharing) Status() SharingStatus {
	status := SharingStatus{Devices: []Device{}}
	for _, d := range s.devices.list() {
		status.Devices = append(status.Devices, Device{ID: d.ID, Name: d.Name, Paired: d.Paired, LastSeen: d.LastSeen, Connected: s.devices.connected(d.ID)})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		status.Error = phrase.Of(s.failure)
	} else if s.hosts != nil {
		status.URL = "https://" + s.hosts[0]
	}
	return status
}

// Invite returns a link that pairs one device until it expires.
func (s *Sharing) Invite() (Invitation, error) {
	hosts := s.Hosts()
	if hosts == nil {
		return Invitation{}, phrase.New("The viewer is not shared. Turn sharing on, with an address, first.")
	}
	code, expires, err := s.devices.invite()
	if err != nil {
		return Invitation{}, err
	}
	const pixelsPerModule = 8
	link := "https://" + hosts[0] + "/#pair=" + code
	qr, err := qrcode.Encode(link, qrcode.Medium, -pixelsPerModule)
	return Invitation{Link: link, QR: qr, Expires: expires}, err
}

// Revoke forgets a device and ends its connections.
func (s *Sharing) Revoke(id string) error {
	defer s.watchers.Emit()
	return s.devices.revoke(id)
}

// Watch calls changed when Status may have changed, until stop is called.
func (s *Sharing) Watch(changed func()) (stop func()) { return s.watchers.Watch(changed) }
