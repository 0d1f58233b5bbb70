package step

import (
	"context"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/formats/pdf"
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
func (s *Session) ReadPDF(ctx context.Context, data []byte, part Part, budget int) (shown string, err error) {
	err = s.gate.pdfs.Open(ctx, data, func(document *pdf.Document) (err error) {
		shown, err = part.of(document.Text(s.Redactor.Text), budget)
		return err
	})
	return shown, err
}

// PDFPages reads as many pages of the tab's PDF as the call has time for, and says how many it has.
func (s *Session) PDFPages() (pages []pdf.Page, total int, err error) {
	err = s.Read(func(ctx context.Context) error {
		data, err := s.Page.PDF(ctx)
		if err != nil {
			return err
		}
		return s.gate.pdfs.Open(ctx, data, func(document *pdf.Document) error {
			for pages, total = nil, document.Pages; len(pages) < total; {
				page, err := document.Page(len(pages))
				if err != nil {
					return err
				}
				pages = append(pages, page)
				if deadline, has := ctx.Deadline(); has && time.Until(deadline) < replyTime {
					break
				}
			}
			return nil
		})
	})
	return pages, total, err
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
