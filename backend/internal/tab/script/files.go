package script

import "context"

// ClearStagedFiles drops the files of an upload that did not finish.
func (e Engine) ClearStagedFiles(ctx context.Context) error {
	return e.world.Ask(ctx, nil, "clearStagedFiles")
}

// StageFile begins a file, whose bytes StageChunk then adds.
func (e Engine) StageFile(ctx context.Context, name, mediaType string) error {
	return e.world.Ask(ctx, nil, "stageFile", name, mediaType)
}

// StageChunk adds one part of the latest file.
func (e Engine) StageChunk(ctx context.Context, index int, chunk []byte) error {
	return e.world.Ask(ctx, nil, "stageChunk", index, chunk)
}

// GiveStagedFiles puts the staged files in an input.
func (e Engine) GiveStagedFiles(ctx context.Context, input Node) error {
	return e.world.Ask(ctx, nil, "giveStagedFiles", input)
}

// ExpectFiles notes what an input gets next, before the page can empty it.
func (e Engine) ExpectFiles(ctx context.Context, input Node) error {
	return e.world.Ask(ctx, nil, "expectFiles", input)
}

// ReceivedFiles names the files that the input got.
func (e Engine) ReceivedFiles(ctx context.Context, input Node) ([]string, error) {
	return ask[[]string](ctx, e.world, "receivedFiles", input)
}

// CancelChooser tells an input that no file was chosen.
func (e Engine) CancelChooser(ctx context.Context, input Node) error {
	return e.world.Ask(ctx, nil, "cancelChooser", input)
}

// OwnFile is the content fetched from a document's address. Data is empty if the fetch failed
// or exceeded the size limit.
type OwnFile struct {
	Size int    `json:"size"`
	Data []byte `json:"data"`
}

// OwnFile fetches the document's address again, with its cookies, from the cache if that has it.
func (e Engine) OwnFile(ctx context.Context, maxSize int) (OwnFile, error) {
	return ask[OwnFile](ctx, e.world, "ownFile", maxSize)
}
