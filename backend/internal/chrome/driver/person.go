package driver

import "context"

// DownloadCanceller is a Browser whose downloads can be stopped.
type DownloadCanceller interface {
	CancelDownload(id string)
}

// Permitter is a Browser that can give a site a permission, by its name in the Permissions API, until it closes.
type Permitter interface {
	Permit(ctx context.Context, in ContextID, origin, permission string) error
}
