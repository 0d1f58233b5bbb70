package browser

import (
	"context"

	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/traffic"
)

// EditMocks changes the mocks of the tab and of its pop-ups. The returned function waits until that
// has taken effect in the tab.
func (t *Tab) EditMocks(edit func([]traffic.Mock) []traffic.Mock) (await func(context.Context) error) {
	await = func(context.Context) error { return nil }
	for _, tab := range t.manager.Tabs() {
		if !tab.descendsFrom(t) || !tab.State.EditMocks(edit) {
			continue
		}
		if p := tab.Attached(); p != nil {
			if applied := p.ApplyInterception(); tab == t {
				await = applied
			}
		}
		t.manager.emit(Event{Kind: TabChanged, Tab: tab})
	}
	return await
}

func (t *Tab) descendsFrom(ancestor *Tab) bool {
	return t == ancestor || t.Opener != nil && t.Opener.descendsFrom(ancestor)
}

// EndAlterations ends the tab's mocks, blocks, emulation and recordings.
func (t *Tab) EndAlterations() {
	t.EditMocks(func([]traffic.Mock) []traffic.Mock { return nil })
	if len(t.Alterations()) == 0 {
		return
	}
	if p := t.Attached(); p != nil {
		p.Video.Drop()
		p.Tracer.Drop()
		p.EndOverrides("")
		p.Emulate(page.Emulation{})
		return
	}
	t.State.ForgetEmulation()
	t.manager.emit(Event{Kind: TabChanged, Tab: t})
}

// Alterations lists what makes the tab differ from an ordinary one.
func (t *Tab) Alterations() []page.Alteration {
	all := t.State.Alterations()
	if p := t.Attached(); p != nil {
		all = append(all, p.Recordings()...)
	}
	return all
}
