package script

import "context"

// Caller awaits an export and decodes its answer into result, which may be nil.
type Caller func(ctx context.Context, result any, function string, args ...any) error

// Overlay is frontend/page/overlay in one document: it serves the viewer.
type Overlay struct {
	// Query is for an export that returns nodes, and Gesture calls as though the person had just clicked.
	Call, Query, Gesture Caller
}

// Arm has the overlay listen to input for that long.
func (o Overlay) Arm(ctx context.Context, milliseconds int64) error {
	return o.Call(ctx, nil, "arm", milliseconds)
}

// AwaitDrawn returns once the document has drawn a frame.
func (o Overlay) AwaitDrawn(ctx context.Context) error { return o.Call(ctx, nil, "awaitDrawn") }

// FocusedNode returns the element that has the focus.
func (o Overlay) FocusedNode(ctx context.Context) (result Node, err error) {
	err = o.Query(ctx, &result, "focusedNode")
	return result, err
}

// EnterRoot lets the overlay see into a closed shadow root.
func (o Overlay) EnterRoot(ctx context.Context, root Node) error {
	return o.Call(ctx, nil, "enterRoot", root)
}

// Pick gives the open control what the person chose.
func (o Overlay) Pick(ctx context.Context, value string) error {
	return o.Gesture(ctx, nil, "pick", value)
}

// Edit cuts, copies or selects all.
func (o Overlay) Edit(ctx context.Context, command string) error {
	return o.Gesture(ctx, nil, "edit", command)
}

// HasKeyboard reports whether keys go to this document.
func (o Overlay) HasKeyboard(ctx context.Context) (result bool, err error) {
	err = o.Call(ctx, &result, "hasKeyboard")
	return result, err
}

// TookKey reports, once, whether the page prevented the default of this key, if that was its last.
func (o Overlay) TookKey(ctx context.Context, key string) (result bool, err error) {
	err = o.Call(ctx, &result, "tookKey", key)
	return result, err
}

// PastedFile is a file on the person's clipboard.
type PastedFile struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data"`
}

// Paste offers the page a paste event, and gives an editor rich text and images. It is false if plain text is still to be typed.
func (o Overlay) Paste(ctx context.Context, text, html string, files []PastedFile) (result bool, err error) {
	err = o.Call(ctx, &result, "paste", text, html, files)
	return result, err
}

// Resume continues a call that frontend/page/prompts has suspended under that ticket.
func (o Overlay) Resume(ctx context.Context, ticket, clipboard string) error {
	return o.Call(ctx, nil, "resume", ticket, clipboard)
}

// LeaveFullScreen reports whether anything filled the screen.
func (o Overlay) LeaveFullScreen(ctx context.Context) (result bool, err error) {
	err = o.Call(ctx, &result, "leaveFullScreen")
	return result, err
}

// Wanted is what a file input asks for.
type Wanted struct {
	Accept string `json:"accept"`
	Folder bool   `json:"folder"`
}

// WantedFiles reads a file input's attributes.
func (o Overlay) WantedFiles(ctx context.Context, input Node) (result Wanted, err error) {
	err = o.Call(ctx, &result, "wantedFiles", input)
	return result, err
}

// AwaitPaste makes a blank document keep the next paste for PastedText.
func (o Overlay) AwaitPaste(ctx context.Context) error {
	return o.Call(ctx, nil, "awaitPaste")
}

// PastedText returns what was pasted since AwaitPaste.
func (o Overlay) PastedText(ctx context.Context) (result string, err error) {
	err = o.Call(ctx, &result, "pastedText")
	return result, err
}

// FindNext selects the next match. It is false at the end of the document.
func (o Overlay) FindNext(ctx context.Context, text string, backwards bool) (result bool, err error) {
	err = o.Call(ctx, &result, "findNext", text, backwards)
	return result, err
}

// RewindFind puts a caret at the start of the selection, or with none where the last search started.
func (o Overlay) RewindFind(ctx context.Context) error {
	return o.Call(ctx, nil, "rewindFind")
}

// ForgetMatch clears the selection.
func (o Overlay) ForgetMatch(ctx context.Context) error {
	return o.Call(ctx, nil, "forgetMatch")
}

// IconAddress is the address of the document's icon, or empty.
func (o Overlay) IconAddress(ctx context.Context) (result string, err error) {
	err = o.Call(ctx, &result, "iconAddress")
	return result, err
}

// MenuImage is the address of the image that the context menu was opened on.
func (o Overlay) MenuImage(ctx context.Context) (result string, err error) {
	err = o.Call(ctx, &result, "menuImage")
	return result, err
}

// ReadLocal turns a blob: address into a data: address.
func (o Overlay) ReadLocal(ctx context.Context, address string) (result string, err error) {
	err = o.Call(ctx, &result, "readLocal", address)
	return result, err
}
