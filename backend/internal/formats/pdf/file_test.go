package pdf_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/formats/layout"
	"pillion/backend/internal/formats/pdf"
)

var library = &pdf.Library{CacheDir: filepath.Join(os.TempDir(), "pillion-test-pdfium")}

// A file is a PDF being written. Its first objects are the catalog and the list of pages.
type file struct {
	objects, pages, fields []string
}

func (f *file) add(object string) (reference string) {
	f.objects = append(f.objects, object)
	return fmt.Sprint(len(f.objects)+2, " 0 R")
}

// page adds a page with this content, and with further entries in its dictionary.
func (f *file) page(content string, entries ...string) *file {
	stream := f.add(fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	f.pages = append(f.pages, f.add(fmt.Sprintf(`<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Contents %s %s
		/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>`,
		stream, strings.Join(entries, " "))))
	return f
}

func (f *file) bytes() []byte {
	objects := append([]string{
		fmt.Sprintf("<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields%v>>>>", f.fields),
		fmt.Sprintf("<</Type/Pages/Count %d/Kids%v>>", len(f.pages), f.pages),
	}, f.objects...)
	body, index := "%PDF-1.7\n", ""
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(body))
		body += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(nil, "%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF",
		body, len(objects)+1, index, len(body))
}

// at draws a text of 10 points on a line, counted from the top.
func at(x, line float64, text string) string {
	return fmt.Sprintf("BT /F 10 Tf %g %g Td (%s) Tj ET\n", x, 750-12*line, text)
}

// grid draws rows whose cells are parted by "|", line by line, in columns 150 points wide.
func grid(top float64, rows ...string) (content string) {
	for i, row := range rows {
		for column, cell := range strings.Split(row, "|") {
			content += at(50+150*float64(column), top+float64(i), cell)
		}
	}
	return content
}

func (f *file) texts(t *testing.T) (texts []string) {
	require.NoError(t, library.Open(t.Context(), f.bytes(), func(document *pdf.Document) error {
		for index := range document.Pages {
			text, err := document.Text(func(text string) string { return text }).Page(index)
			require.NoError(t, err)
			texts = append(texts, text)
		}
		return nil
	}))
	return texts
}

func (f *file) tables(t *testing.T) []*layout.Table {
	var pages []*layout.Page
	require.NoError(t, library.Open(t.Context(), f.bytes(), func(document *pdf.Document) error {
		for index := range document.Pages {
			page, err := document.Page(index)
			require.NoError(t, err)
			pages = append(pages, page.Page)
		}
		return nil
	}))
	return layout.Tables(pages)
}
