package server

import (
	"time"

	"pillion/backend/internal/viewer/live"

	"pillion/backend/internal/base/phrase"

	"github.com/skip2/go-qrcode"
)

// Status says where the viewer is shared, or why it is not, and with whom.
func (s *Sharing) Status() live.SharingStatus {
	status := live.SharingStatus{Devices: []live.Device{}}
	for _, d := range s.devices.list() {
		status.Devices = append(status.Devices, live.Device{
			ID: d.ID, Name: d.Name, Paired: d.Paired, LastSeen: d.LastSeen, Connected: s.devices.connected(d.ID),
			Trusted: d.Trusted,
		})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		status.Error = phrase.Of(s.failure)
	} else if s.hosts != nil {
		status.URL = "https://" + s.hosts[0]
	}
	if s.devices.inviting() {
		status.Invitation = s.invitation
	}
	return status
}

// Invite returns a link that pairs one device until it expires.
func (s *Sharing) Invite() (live.Invitation, error) {
	defer s.watchers.Emit()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hosts == nil {
		return live.Invitation{}, phrase.New("The viewer is not shared. Turn sharing on, with an address, first.")
	}
	code, expires, err := s.devices.invite()
	if err != nil {
		return live.Invitation{}, err
	}
	const pixelsPerModule = 8
	link := "https://" + s.hosts[0] + "/#pair=" + code
	qr, err := qrcode.Encode(link, qrcode.Medium, -pixelsPerModule)
	s.invitation = &live.Invitation{Link: link, QR: qr, Expires: expires}
	time.AfterFunc(invitationLife, s.watchers.Emit)
	return *s.invitation, err
}

// Trust sets whether a device may fill saved sign-ins and change flows.
func (s *Sharing) Trust(id string, trusted bool) error {
	defer s.watchers.Emit()
	return s.devices.trust(id, trusted)
}

// Revoke forgets a device and ends its connections.
func (s *Sharing) Revoke(id string) error {
	defer s.watchers.Emit()
	return s.devices.revoke(id)
}

// Watch calls changed when Status may have changed, until stop is called.
func (s *Sharing) Watch(changed func()) (stop func()) { return s.watchers.Watch(changed) }
