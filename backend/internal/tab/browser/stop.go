package browser

import (
	"context"
	"errors"
	"slices"
)

// Stop closes Pillion's own browsers. Their tabs stay listed and load again when used.
func (m *Manager) Stop(ctx context.Context) error {
	return m.WhileStopped(ctx, func() error { return nil })
}

// WhileStopped is Stop, and then runs do before any of them can start again.
func (m *Manager) WhileStopped(ctx context.Context, do func() error) (err error) {
	for _, own := range m.own() {
		own.lifecycle.Lock()
		defer own.lifecycle.Unlock()
		_, failure := m.closeLink(ctx, own, always)
		err = errors.Join(err, failure)
	}
	if err != nil {
		return err
	}
	return do()
}

func always() bool { return true }

// stopIf is Stop for one browser, if dueLocked is true at the moment that the browser is taken out of use. It keeps the
// tabs only with the restoreTabs setting.
func (m *Manager) stopIf(ctx context.Context, own *instance, dueLocked func() bool) error {
	stopped, err := m.shutDown(ctx, own, dueLocked)
	if stopped && !m.settings.Get().RestoreTabs {
		m.update(func() []Event {
			return m.removeTabsLocked(func(t *Tab) bool { return t.instance == own && t.target == "" })
		})
	}
	return err
}

func (m *Manager) shutDown(ctx context.Context, i *instance, dueLocked func() bool) (stopped bool, err error) {
	i.lifecycle.Lock()
	defer i.lifecycle.Unlock()
	return m.closeLink(ctx, i, dueLocked)
}

// closeLink is shutDown for a caller that holds the browser's lifecycle.
func (m *Manager) closeLink(ctx context.Context, i *instance, dueLocked func() bool) (stopped bool, err error) {
	var closing *link
	m.update(func() []Event {
		if stopped = dueLocked(); !stopped || i.link == nil {
			return nil
		}
		closing = i.link
		return m.loseLocked(closing, nil)
	})
	if closing != nil {
		err = closing.browser.Close(ctx)
	}
	return stopped, err
}

// Close stores the tabs and ends every browser's connection.
func (m *Manager) Close(ctx context.Context) error {
	m.end()
	errs := []error{m.store.close()}
	m.mu.Lock()
	instances := slices.Clone(m.instances)
	for _, known := range instances {
		known.idle.stop()
	}
	m.mu.Unlock()
	for _, known := range instances {
		_, err := m.shutDown(ctx, known, always)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
