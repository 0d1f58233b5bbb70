package pdf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/formats/pdf"
)

func TestTextReadsTheSameAtEveryAngle(t *testing.T) {
	content := at(97, 0, "pays the sum") + at(50, 0, "Oak Farm") + grid(3, "Item|Out|In", "Hay|5.00|", "Milk||5.00")
	f := &file{}
	for _, turn := range []string{"1 0 0 1 0 0", "0 1 -1 0 800 0", "-1 0 0 -1 800 800", "0 -1 1 0 0 800"} {
		for rotation := 0; rotation < 360; rotation += 90 {
			f.page(turn+" cm\n"+content, fmt.Sprint("/Rotate ", rotation))
		}
	}
	for page, text := range f.texts(t) {
		assert.Equal(t, "Oak Farm pays the sum\nItem | Out | In\nHay | 5.00 |\nMilk |  | 5.00", text, "page %d", page+1)
	}
}

func TestAStampAtAnotherAngleStaysOutOfTheLines(t *testing.T) {
	stamp := "BT /F 30 Tf 0.7 0.7 -0.7 0.7 50 700 Tm (DRAFT) Tj ET\n"
	f := new(file).page(at(50, 0, "The first line") + stamp + at(50, 1, "and the second"))
	assert.Equal(t, []string{"The first line\nand the second\nDRAFT"}, f.texts(t))
}

func TestColumnsOfTextAreReadInTurnHoweverTheyWereDrawn(t *testing.T) {
	lines := []string{
		"The barn is locked at ten and", "nobody may sleep in it unless", "the farmer has said so.",
		"Eggs are counted each day by", "whoever feeds the hens, and", "are sold at the lower gate.",
		"Dogs stay on a lead in all the", "fields that have sheep or any", "young cattle in them.",
	}
	title := "These are the rules of the farm, which hold for every guest and for all who work here in any season"
	f := &file{}
	for _, order := range [][]int{{0, 1, 2, 3, 4, 5, 6, 7, 8}, {0, 3, 6, 1, 4, 7, 2, 5, 8}, {8, 7, 6, 5, 4, 3, 2, 1, 0}} {
		content := at(50, 0, title)
		for _, i := range order {
			content += at(50+200*float64(i/3), float64(2+i%3), lines[i])
		}
		f.page(content + at(50, 8, "Signed"))
	}
	for _, text := range f.texts(t) {
		assert.Equal(t, title+"\n"+strings.Join(lines, "\n")+"\nSigned", text)
	}
}

func TestAHyphenAtALinesEndStays(t *testing.T) {
	f := new(file).page(grid(0, "Write to jo-", "ann@farm.example about XK-", "77 and its de-", "livery. You owe 12.50-", "30 days on"))
	assert.Equal(t, []string{"Write to jo-ann@farm.example\nabout XK-77\nand its de-livery.\nYou owe 12.50-\n30 days on"}, f.texts(t))
	require.NoError(t, library.Open(t.Context(), f.bytes(), func(document *pdf.Document) error {
		for _, query := range []string{"XK-77", "delivery"} {
			found, err := document.Text(func(text string) string { return text }).Search(query, 0, 1000)
			require.NoError(t, err)
			assert.Contains(t, found, "page 1: ", query)
		}
		return nil
	}))
}

func TestListsAndContentsAreNotTables(t *testing.T) {
	f := new(file).page(grid(0, "1.|Feed the hens", "2.|Shut the gate")).page(grid(0, "Hens . . . . . .|4", "Gates . . . . . .|9"))
	assert.Equal(t, []string{"1. Feed the hens\n2. Shut the gate", "Hens . . . . . . 4\nGates . . . . . . 9"}, f.texts(t))
}

func TestFieldsShowTheirValuesBesideTheirLabels(t *testing.T) {
	f := &file{}
	var content string
	var widgets []string
	field := func(label, entries string) string {
		line := float64(2 * len(widgets))
		content += at(50, line, label)
		widgets = append(widgets, f.add(fmt.Sprintf("<</Type/Annot/Subtype/Widget/Rect[150 %g 300 %g]%s>>", 746-12*line, 761-12*line, entries)))
		return widgets[len(widgets)-1]
	}
	f.fields = []string{
		field("Name:", "/FT/Tx/T(name)/V<FEFF674E00200057006500690020>"),
		field("Empty:", "/FT/Tx/T(empty)"),
		field("Organic:", "/FT/Btn/T(organic)/V/On/AS/On"),
		field("Dairy:", "/FT/Btn/T(dairy)/V/Off/AS/Off"),
		field("Country:", "/FT/Ch/Ff 131072/T(country)/V(NO)/Opt[[(SE)(Sweden)][(NO)(Norway)]]"),
		field("Crops:", "/FT/Ch/Ff 2097152/T(crops)/V[(Rye)(Oats)]/Opt[(Rye)(Flax)(Oats)]"),
		field("Word:", "/FT/Tx/Ff 8192/T(word)/V(hunter2)"),
		field("Hidden:", "/FT/Tx/F 2/T(hidden)/V(unseen)"),
	}
	parent := fmt.Sprint(len(f.objects)+5, " 0 R")
	small, large := field("Small:", "/AS/Off/Parent "+parent), field("Large:", "/AS/L/Parent "+parent)
	f.fields = append(f.fields, f.add(fmt.Sprintf("<</FT/Btn/Ff 32768/T(size)/V/L/Kids[%s %s]>>", small, large)))
	field("Unlisted:", "/FT/Tx/T(unlisted)/V(still here)")
	assert.Equal(t, []string{"Name: 李 Wei\nEmpty:\nOrganic: [x]\nDairy: [ ]\nCountry: Norway\nCrops: Rye, Oats\nWord: ••••\n" +
		"Hidden:\nSmall: [ ]\nLarge: [x]\nUnlisted: still here"}, f.page(content, fmt.Sprint("/Annots", widgets)).texts(t))
}

func TestNotesFollowThePageAndTextBoxesStayInPlace(t *testing.T) {
	f := new(file).page(at(50, 0, "Pay 90.00 by June")+at(50, 3, "Signed:"), `/Annots[
		<</Subtype/Highlight/Rect[68 747 96 760]/T(Jo)/Contents(Too much)>>
		<</Subtype/Popup/Rect[400 700 500 760]/Contents(Too much)>>
		<</Subtype/Text/Rect[400 400 420 420]/Contents(Ask the bank)>>
		<</Subtype/FreeText/Rect[100 710 200 725]/Contents(Jo Lund)>>]`)
	assert.Equal(t, []string{"Pay 90.00 by June\nSigned: Jo Lund\n[Note by Jo on \"90.00\": Too much]\n[Note: Ask the bank]"}, f.texts(t))
}

func TestASecretIsMaskedByTheLabelInTheCellBeforeIt(t *testing.T) {
	f := new(file).page(grid(0, "Name|Jo|Town|Oslo", "Day|Monday|Card number|5555 5555 5555 4444", "Age|30|Verification code|482913"))
	require.NoError(t, library.Open(t.Context(), f.bytes(), func(document *pdf.Document) error {
		text, err := document.Text(new(redact.Redactor).Text).Page(0)
		assert.Equal(t, "Name | Jo | Town | Oslo\nDay | Monday | Card number | ••••\nAge | 30 | Verification code | ••••", text)
		return err
	}))
}
