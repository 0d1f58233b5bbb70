package step

import (
	"context"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/formats/reading"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/snapshot"
)

// Part says what to show of a long text: the matches of Query after the first Offset, or else the text from Offset on.
type Part struct {
	Query  string
	Offset int
	// Whole asks for all of it, whatever the budget.
	Whole bool
}

func (p Part) of(text reading.Text, budget int) (string, error) {
	if p.Whole {
		return text.Whole()
	}
	if p.Query != "" {
		return text.Search(p.Query, p.Offset, budget)
	}
	return text.Passage(p.Offset, budget)
}

// PDF is the Look at the PDF that the tab shows.
func (s *Session) PDF(part Part) Look {
	return func(ctx context.Context, budget int) (string, error) {
		data, err := s.Page.PDF(ctx)
		if err != nil {
			return "", err
		}
		return s.ReadPDF(ctx, data, part, budget)
	}
}

// ReadPDF shows a part of a PDF file.
func (s *Session) ReadPDF(ctx context.Context, data []byte, part Part, budget int) (string, error) {
	return s.gate.pdfs.Read(ctx, data, s.Redactor.Text, func(text reading.Text) (string, error) { return part.of(text, budget) })
}

// ReadText shows a part of a plain text.
func (s *Session) ReadText(text string, part Part, budget int) (string, error) {
	return part.of(reading.Plain(s.Redactor.Text(text)), budget)
}

// EditorText reads the whole text of the editor or terminal that a ref stands for. It selects that text, and so counts
// as acting. Known is false for any other element, and for an editor that does not expose its text.
func (s *Session) EditorText(ref string) (text string, known bool, err error) {
	var element snapshot.Element
	isEditor := false
	if err := s.Read(func(ctx context.Context) (err error) {
		if element, err = s.View.Resolve(ctx, ref, true); err == nil {
			isEditor, err = action.IsEditor(ctx, element)
		}
		return err
	}); err != nil || !isEditor {
		return "", false, err
	}
	if err := s.Control.Use(s.Tab, control.Act); err != nil {
		return "", false, err
	}
	whole, err := s.actor(0).WholeText(s.Ctx, element)
	return whole.Text, whole.Known, err
}
