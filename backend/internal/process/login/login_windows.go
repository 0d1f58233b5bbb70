package login

import (
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const valueName = "Pillion"

func (c Command) entry() string { return windows.ComposeCommandLine(c) }

func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`,
		registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}

func readEntry() (entry string) {
	_ = withRunKey(func(key registry.Key) (err error) {
		entry, _, err = key.GetStringValue(valueName)
		return err
	})
	return entry
}

func writeEntry(entry string) error {
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(valueName, entry) })
}

func removeEntry() error {
	return withRunKey(func(key registry.Key) error { return key.DeleteValue(valueName) })
}
