package pdf

import (
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"pillion/backend/internal/base/redact"
)

// passwordFlag marks a text field that shows dots.
const passwordFlag = 1 << 13

// openForm has PDFium read the form, in which a field may inherit its kind and value.
func (d *Document) openForm() error {
	if d.form != "" {
		return nil
	}
	// Nothing is drawn or run, but each of these is required.
	opened, err := d.lib.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{
		Document: d.handle,
		FormFillInfo: structs.FPDF_FORMFILLINFO{
			FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
			FFI_SetCursor:          func(enums.FXCT) {},
			FFI_SetTimer:           func(int, func(int)) int { return 0 },
			FFI_KillTimer:          func(int) {},
			FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
			FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
			FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
			FFI_ExecuteNamedAction: func(string) {},
		},
	})
	if err == nil {
		d.form = opened.FormHandle
	}
	return err
}

// fieldValue is what a field shows: its text, its chosen options, or whether it is ticked.
func (a annotation) fieldValue() (string, error) {
	if err := a.openForm(); err != nil {
		return "", err
	}
	kind, err := a.lib.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: a.form, Annotation: a.handle})
	if err != nil || kind.FormFieldType <= enums.FPDF_FORMFIELD_TYPE_UNKNOWN {
		return a.orphanValue(), nil
	}
	value := ""
	if got, err := a.lib.FPDFAnnot_GetFormFieldValue(
		&requests.FPDFAnnot_GetFormFieldValue{FormHandle: a.form, Annotation: a.handle}); err == nil {
		value = got.FormFieldValue
	}
	switch kind.FormFieldType {
	case enums.FPDF_FORMFIELD_TYPE_CHECKBOX, enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		return a.tick(), nil
	case enums.FPDF_FORMFIELD_TYPE_COMBOBOX, enums.FPDF_FORMFIELD_TYPE_LISTBOX:
		if chosen := a.chosen(); len(chosen) > 0 {
			return strings.Join(chosen, ", "), nil
		}
	case enums.FPDF_FORMFIELD_TYPE_TEXTFIELD:
		if value != "" && a.isSecret() {
			return redact.Mask, nil
		}
	}
	return value, nil
}

// orphanValue reads a field that the form does not list, as after files were merged.
func (a annotation) orphanValue() string {
	value := a.text("V")
	if a.text("AS") != "" {
		return a.tick()
	}
	flags, err := a.lib.FPDFAnnot_GetNumberValue(&requests.FPDFAnnot_GetNumberValue{Annotation: a.handle, Key: "Ff"})
	if value != "" && (err == nil && int(flags.Value)&passwordFlag != 0 || redact.SecretField(a.text("T"), "")) {
		return redact.Mask
	}
	return value
}

// tick goes by the state that is drawn, since the boxes of a group share one value.
func (a annotation) tick() string {
	state := a.text("AS")
	if state == "" {
		state = a.text("V")
	}
	if state == "" || state == "Off" {
		return "[ ]"
	}
	return "[x]"
}

// chosen has the labels of the chosen options, whose values may be codes.
func (a annotation) chosen() (labels []string) {
	options, err := a.lib.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: a.form, Annotation: a.handle})
	for i := 0; err == nil && i < options.OptionCount; i++ {
		is, err := a.lib.FPDFAnnot_IsOptionSelected(
			&requests.FPDFAnnot_IsOptionSelected{FormHandle: a.form, Annotation: a.handle, Index: i})
		if err != nil || !is.IsOptionSelected {
			continue
		}
		if label, err := a.lib.FPDFAnnot_GetOptionLabel(
			&requests.FPDFAnnot_GetOptionLabel{FormHandle: a.form, Annotation: a.handle, Index: i}); err == nil {
			labels = append(labels, label.OptionLabel)
		}
	}
	return labels
}

func (a annotation) isSecret() bool {
	flags, err := a.lib.FPDFAnnot_GetFormFieldFlags(
		&requests.FPDFAnnot_GetFormFieldFlags{FormHandle: a.form, Annotation: a.handle})
	if err == nil && flags.Flags&passwordFlag != 0 {
		return true
	}
	name, err := a.lib.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: a.form, Annotation: a.handle})
	return err == nil && redact.SecretField(name.FormFieldName, "") || redact.SecretField(a.text("TU"), "")
}
