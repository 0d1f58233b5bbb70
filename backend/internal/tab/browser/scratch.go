package browser

import (
	"context"
	"errors"

	"pillion/backend/internal/tab/page"
)

// Scratch lends a blank tab that is never listed, for work that no site should see.
func (m *Manager) Scratch(ctx context.Context, browser string, use func(*page.Page) error) (err error) {
	l, err := m.linkTo(ctx, browser)
	if err != nil {
		return err
	}
	var tab *Tab
	err = l.openBlank(ctx, "", func(blank arrival) []Event {
		tab = m.newTab("", l.instance)
		tab.target = blank.info.ID
		if blank.session != nil {
			tab.page = tab.newPageLocked(l, blank.session)
		}
		return nil
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.closeTab(m.life, tab.target, tab.page)) }()
	if tab.page == nil {
		session, err := l.browser.Attach(ctx, tab.target)
		if err != nil {
			return err
		}
		m.mu.Lock()
		tab.page = tab.newPageLocked(l, session)
		m.mu.Unlock()
	}
	return use(tab.page)
}
