package script

// Lists that Go and the page scripts both go by. frontend/page/words.generated.ts is written from them.
const (
	// BrowserSchemes is a regular expression for the schemes that open no other application.
	BrowserSchemes = `https?|about|blob|data|file|filesystem|javascript|chrome[\w-]*|view-source`
	// WidgetRoles are the roles of controls that are named by their own text.
	WidgetRoles = "button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem"
	// EntryRoles are the roles of fields that show a value, and ListRoles of those that offer options.
	EntryRoles = "textbox searchbox spinbutton slider"
	ListRoles  = "combobox listbox"
	// CellRoles are the roles of a table's cells.
	CellRoles = "cell gridcell columnheader rowheader"
	// PickerTypes are the types of input whose value is chosen in a picker.
	PickerTypes = "date datetime-local month week time color"
)

// The starts of the console messages by which scripts in the page's own world report to Go.
const (
	AskedPrefix      = "pillion-asked"
	PermissionPrefix = "pillion-permission"
)
