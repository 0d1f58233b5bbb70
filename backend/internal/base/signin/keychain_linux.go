package signin

import (
	"context"
	"errors"

	"github.com/godbus/dbus/v5"
)

// Present reports whether the session has a Secret Service with a default collection, locked or not.
func (*System) Present(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, keychainTimeout)
	defer cancel()
	// The keyring library would start a bus where there is none.
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	defer func() { _ = bus.Close() }()
	var collection dbus.ObjectPath
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err == nil {
		err = bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets").
			CallWithContext(ctx, "org.freedesktop.Secret.Service.ReadAlias", 0, "default").Store(&collection)
	}
	// A service that is only slow is no reason to fall back to a file.
	return err == nil && collection != "/" || errors.Is(ctx.Err(), context.DeadlineExceeded)
}
