package snapshot

import (
	"strings"

	"pillion/backend/internal/tab/script"
)

// treatment is how a role appears in a snapshot.
type treatment int

const (
	// container gets a line above its children, when it has any.
	container treatment = iota
	// wrapper gets a line only when it has several children; one text becomes its name.
	wrapper
	// transparent gets no line; if it contains only a text, that text takes its ref.
	transparent
	// inline continues the text around it.
	inline
	// control is named by its text, which is not repeated below it.
	control
	// field shows its value and nothing below it.
	field
	skipped
)

const (
	roleText    = "text"
	roleGeneric = "generic"
	roleTextbox = "textbox"
	roleIframe  = "iframe"
	roleRow     = "row"
	roleImage   = "image"
	staticText  = "statictext"
)

// roleNames gives ARIA's names to the roles that only Chromium has, and accepts ARIA's synonyms.
var roleNames = map[string]string{
	"layouttable": "table", "layouttablerow": "row", "layouttablecell": "cell",
	"disclosuretriangle": "button", "disclosuretrianglegrouped": "button", "popupbutton": "combobox", "togglebutton": "button",
	"date": roleTextbox, "datetime": roleTextbox, "inputtime": roleTextbox, "colorwell": roleTextbox,
	"iframepresentational": roleIframe, "img": roleImage, "svgroot": roleImage, "graphics-symbol": roleImage,
	"descriptionlist": "list", "none": roleGeneric, "presentation": roleGeneric, "": roleGeneric,
	"rootwebarea": roleGeneric, "labeltext": roleGeneric, "legend": roleGeneric, "pre": roleGeneric, "figcaption": "caption",
	"sectionheader": roleGeneric, "sectionfooter": roleGeneric, "section": roleGeneric, "rowgroup": roleGeneric,
}

// RoleName is the role as snapshots write it.
func RoleName(role string) string {
	role = strings.ToLower(role)
	if name, ok := roleNames[role]; ok {
		return name
	}
	return role
}

var treatments = func() map[string]treatment {
	all := map[string]treatment{}
	for how, roles := range map[treatment]string{
		wrapper:     script.CellRoles + " listitem row term definition caption blockquote group figure note",
		transparent: "generic paragraph",
		inline:      "code strong emphasis mark subscript superscript time deletion insertion abbr ruby linebreak",
		control:     script.WidgetRoles + " heading image canvas video audio doc-noteref doc-backlink",
		field:       script.EntryRoles + " progressbar meter",
		skipped:     "listmarker inlinetextbox menulistpopup separator scrollbar",
	} {
		for role := range strings.FieldsSeq(roles) {
			all[role] = how
		}
	}
	return all
}()

func among(role, roles string) bool { return strings.Contains(" "+roles+" ", " "+role+" ") }

func isItem(role string) bool { return among(role, "row listitem article") }

// isLandmark reports whether a role marks something that a site repeats around its pages.
func isLandmark(role string) bool {
	return among(role, "banner navigation complementary contentinfo menubar")
}

// isArea reports whether a role marks a page region, whose listeners are there for its descendants.
func isArea(role string) bool {
	return isLandmark(role) || among(role, "main region toolbar tabpanel tablist form")
}

func isCell(role string) bool { return among(role, script.CellRoles) }

// namesItem reports whether a line's words can distinguish one row from the next.
func namesItem(role string) bool {
	return isCell(role) || among(role, "text paragraph link heading listitem term")
}
