package chromium

import (
	"context"

	protocol "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

func (b *browser) CancelDownload(id string) { b.downloads.cancel(id) }

func (b *browser) Permit(ctx context.Context, in driver.ContextID, origin, permission string) error {
	return cdp.Do(ctx, b.root, protocol.SetPermission, protocol.SetPermissionParams{
		Permission: &protocol.PermissionDescriptor{Name: permission}, Setting: protocol.PermissionSettingGranted,
		Origin: origin, BrowserContextID: proto.BrowserContextID(in),
	})
}
