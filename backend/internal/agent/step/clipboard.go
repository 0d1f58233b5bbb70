package step

import (
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
)

// Clipboard returns the text on a browser's clipboard, after putting one there if it is given. No site sees either.
func (s *Session) Clipboard(browserID string, write *string) (text string, err error) {
	err = s.Browsers.Scratch(s.Ctx, browserID, func(p *page.Page) (err error) {
		if write != nil {
			if _, err := s.useNotepad(p, *write, "ctrl+c"); err != nil {
				return err
			}
		}
		text, err = s.useNotepad(p, "", "ctrl+v")
		return err
	})
	return text, err
}

// useNotepad presses a shortcut in a fresh text area that contains text, and returns its content afterwards.
func (s *Session) useNotepad(p *page.Page, text, keys string) (string, error) {
	d, err := p.Main(s.Ctx)
	if err != nil {
		return "", err
	}
	area, err := d.Engine().Notepad(s.Ctx, text)
	if err != nil {
		return "", err
	}
	chords, err := action.ParseKeys(keys)
	if err != nil {
		return "", err
	}
	if err := action.Press(s.Ctx, p, chords[0]); err != nil {
		return "", err
	}
	field, err := d.Engine().Field(s.Ctx, area)
	return field.Value, err
}
