package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/settings"
)

const (
	devicesVersion = 2
	maxDevices     = 50
	invitationLife = 5 * time.Minute
)

var errNotInvited = errors.New("This pairing code has expired or been used. Show a new QR code in Pillion's settings.")

// device is a paired phone or computer. Only the hash of its key is kept.
type device struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	KeyHash  string    `json:"keyHash"`
	Paired   time.Time `json:"paired"`
	LastSeen time.Time `json:"lastSeen"`
	// Trusted is set once the person has let it fill saved sign-ins and change flows.
	Trusted bool `json:"trusted,omitzero"`
}

// devices is devices.json, and the one invitation that may add to it.
type devices struct {
	path string

	mu      sync.Mutex
	paired  []device
	code    string
	expires time.Time
	// visits maps each open connection's cancel function to its device's id.
	visits map[*context.CancelFunc]string
}

func openDevices(home settings.Home) (*devices, error) {
	d := &devices{path: home.Path("devices.json"), visits: map[*context.CancelFunc]string{}}
	return d, settings.Load(d.path, devicesVersion, &d.paired)
}

func hashOf(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

func (d *devices) list() []device {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.paired)
}

// invite replaces any earlier code.
func (d *devices) invite() (code string, expires time.Time, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.paired) >= maxDevices {
		return "", expires, phrase.New("{count} devices are paired, which is the limit. Remove one first.", maxDevices)
	}
	// The wall clock runs on while the computer sleeps; Round drops the monotonic one, which may not.
	d.code, d.expires = rand.Text(), time.Now().Add(invitationLife).Round(0)
	return d.code, d.expires, nil
}

// inviting reports whether the latest code still works.
func (d *devices) inviting() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.code != "" && time.Now().Before(d.expires)
}

func (d *devices) withdrawInvitation() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.code = ""
}

// pair trades the code, once, for a key of the device's own.
func (d *devices) pair(code, name string) (key string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if !sameKey(code, d.code) || now.After(d.expires) {
		return "", errNotInvited
	}
	key, name = rand.Text(), cmp.Or(quote.Cut(quote.Squeeze(name), 60), "Device")
	if err := d.save(
		append(slices.Clone(d.paired), device{rand.Text()[:10], d.freeName(name), hashOf(key), now, now, false})); err != nil {
		return "", err
	}
	d.code = ""
	return key, nil
}

// freeName numbers a name that another device has.
func (d *devices) freeName(wanted string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(d.paired, func(known device) bool { return known.Name == name }); n++ {
		name = fmt.Sprintf("%s (%d)", wanted, n)
	}
	return name
}

func (d *devices) connected(id string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Contains(slices.Collect(maps.Values(d.visits)), id)
}

func (d *devices) noteSeen(id string) {
	at := slices.IndexFunc(d.paired, func(known device) bool { return known.ID == id })
	if at < 0 {
		return
	}
	d.paired[at].LastSeen = time.Now()
	if err := d.save(d.paired); err != nil {
		slog.Warn("cannot record a device's visit", "error", err)
	}
}

// admit returns a context that ends when the key's device is revoked, or nil for an unknown key.
func (d *devices) admit(parent context.Context, key string) (ctx context.Context, id string, leave func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	hash := hashOf(key)
	found := slices.IndexFunc(d.paired, func(known device) bool { return sameKey(hash, known.KeyHash) })
	if found < 0 {
		return nil, "", nil
	}
	id = d.paired[found].ID
	d.noteSeen(id)
	ctx, cancel := context.WithCancel(parent)
	d.visits[&cancel] = id
	return ctx, id, func() {
		cancel()
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.visits, &cancel)
		d.noteSeen(id)
	}
}

func (d *devices) trust(id string, trusted bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	paired := slices.Clone(d.paired)
	at := slices.IndexFunc(paired, func(known device) bool { return known.ID == id })
	if at < 0 {
		return nil // Another viewer has revoked it.
	}
	paired[at].Trusted = trusted
	return d.save(paired)
}

// revoke disconnects a device at once, even if saving the new list then fails.
func (d *devices) revoke(id string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.paired = slices.DeleteFunc(d.paired, func(known device) bool { return known.ID == id })
	for cancel, visitor := range d.visits {
		if visitor == id {
			(*cancel)()
		}
	}
	return d.save(d.paired)
}

func (d *devices) save(paired []device) error {
	err := settings.Save(d.path, devicesVersion, paired)
	if err == nil {
		d.paired = paired
	}
	return err
}
