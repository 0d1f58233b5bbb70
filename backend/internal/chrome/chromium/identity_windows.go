package chromium

import (
	"context"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// identify reads the executable's version resource, because on Windows --version opens a window.
func identify(_ context.Context, command []string) *build {
	size, err := windows.GetFileVersionInfoSize(command[0], nil)
	if err != nil || size == 0 {
		return nil
	}
	block := unsafe.Pointer(&make([]byte, size)[0])
	if windows.GetFileVersionInfo(command[0], 0, size, block) != nil {
		return nil
	}
	field := func(name string) string {
		var text *uint16
		var length uint32
		if windows.VerQueryValue(block, `\StringFileInfo\040904b0\`+name, unsafe.Pointer(&text), &length) != nil {
			return ""
		}
		return windows.UTF16PtrToString(text)
	}
	return parseBuild(field("ProductName") + " " + field("ProductVersion"))
}

// platformVersion is the version of the Universal API contract, which is what browsers report on Windows.
func platformVersion() string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SOFTWARE\Microsoft\WindowsRuntime\WellKnownContracts`,
		registry.QUERY_VALUE|registry.WOW64_64KEY)
	if err != nil {
		return ""
	}
	defer func() { _ = key.Close() }()
	version, _, err := key.GetIntegerValue("Windows.Foundation.UniversalApiContract")
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d.%d.0", version>>16, version&0xffff)
}
