package browser

import "slices"

// Move puts a tab in front of another, or with nil at the end.
func (m *Manager) Move(tab, before *Tab) {
	m.update(func() []Event {
		from := slices.Index(m.tabs, tab)
		if from < 0 || tab == before {
			return nil
		}
		m.tabs = slices.Delete(m.tabs, from, from+1)
		to := slices.Index(m.tabs, before)
		if to < 0 {
			to = len(m.tabs)
		}
		m.tabs = slices.Insert(m.tabs, to, tab)
		return []Event{{Kind: TabChanged, Tab: tab}}
	})
}
