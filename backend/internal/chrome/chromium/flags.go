package chromium

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"pillion/backend/internal/base/settings"
)

var commonFlags = []string{
	"--no-first-run",
	"--no-default-browser-check",
	"--disable-search-engine-choice-screen",
	"--hide-crash-restore-bubble",
	// Together these keep cookies that have no expiry, and open no tab.
	"--restore-last-session",
	"--no-startup-window",
	// An agent's tab works at full speed whichever one the person is looking at.
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",
	"--disable-hang-monitor",
	"--force-color-profile=srgb",

	// No background requests.
	"--disable-background-networking",
	"--disable-breakpad",
	"--disable-client-side-phishing-detection",
	"--disable-component-extensions-with-background-pages",
	"--disable-component-update",
	"--disable-default-apps",
	"--disable-domain-reliability",
	"--disable-sync",
	"--metrics-recording-only",
	// These services have no switch of their own, so they get an address that needs no network.
	// Chromium refuses this port. Given data:, it writes a crash dump at each start.
	"--component-updater=url-source=http://127.0.0.1:1",
	"--gcm-checkin-url=data:,",
	`--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}`,
}

var disabledFeatures = []string{
	// These make requests of their own.
	"AimEnabled", "AimServerEligibilityEnabled", "AutofillServerCommunication", "MediaRouter",
	"NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch", "Translate",
	// These start renderers for parts of a window before any page, which delays the first one.
	"InitialWebUI", "PreloadTopChromeWebUI", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "WebUIOmniboxPopup",
	"WebUIReloadButton",
	// A prerendered page would run before Pillion is attached to it.
	"Prerender2",
}

var systemFlags = map[string][]string{
	// If run as an administrator or in a compatibility mode, the browser would relaunch itself and lose the pipe.
	"windows": {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"},
	// A browser that is killed would leave its copy of the whole application behind.
	"darwin": {"--disable-features=MacAppCodeSignClone"},
}

// A guest such as PRoot has no namespaces for the sandbox, no GPU and no /dev/shm.
var guestFlags = []string{"--no-sandbox", "--no-zygote", "--disable-gpu", "--disable-dev-shm-usage"}

func (l launch) windowed() bool { return l.settings.Mode == settings.ModeWindow }

func (l launch) inGuest() bool { return len(l.settings.Launcher) > 0 }

func (l launch) flags() []string {
	flags := slices.Concat([]string{l.profile.flag()}, commonFlags, l.key.flags(), []string{
		"--disable-features=" + strings.Join(disabledFeatures, ","),
		"--enable-features=WebMCP",
		"--disable-blink-features=AutomationControlled",
		"--window-size=1280,900",
	})
	if l.windowed() {
		flags = append(flags, "--test-type") // Hides the bar that warns about the flags above.
	} else {
		flags = append(flags, l.headlessFlags()...)
	}
	if l.inGuest() {
		flags = append(flags, guestFlags...)
	} else if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	if proxy := l.settings.Proxy; proxy != "" {
		flags = append(flags, "--proxy-server="+proxy)
	}
	if lang := l.settings.Lang; lang != "" {
		base, _, _ := strings.Cut(lang, "-")
		flags = append(flags, "--lang="+lang, "--accept-lang="+strings.Join(slices.Compact([]string{lang, base}), ","))
	}
	return withExtra(flags, slices.Concat(systemFlags[l.system], l.settings.ChromiumArgs))
}

func (l launch) headlessFlags() []string {
	flags := []string{
		"--headless=new",
		"--mute-audio",
		"--deny-permission-prompts",
		"--disable-prompt-on-repost", // Package page shows this prompt instead.
		// The person has a mouse and a screen; left alone, a headless browser reports no pointer and 800×600.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
		fmt.Sprintf("--screen-info={%.0fx%.0f}", 1920*l.scale, 1080*l.scale),
		fmt.Sprintf("--force-device-scale-factor=%g", l.scale),
	}
	if l.build != nil {
		flags = append(flags, "--user-agent="+l.build.userAgent())
	}
	return flags
}

// withExtra adds the person's flags. Chromium keeps only the last of a repeated flag, so lists are joined.
func withExtra(flags, extra []string) []string {
	for _, flag := range extra {
		name, value, _ := strings.Cut(flag, "=")
		at := slices.IndexFunc(flags, func(own string) bool { return strings.HasPrefix(own, name+"=") })
		if at >= 0 && (strings.HasSuffix(name, "-features") || name == "--blink-settings") {
			flags[at] += "," + value
		} else {
			flags = append(flags, flag)
		}
	}
	return flags
}

// environment is nil, which means Pillion's own, except on Linux. There Chromium takes its language
// from the environment and ignores --lang, and loses non-ASCII file names unless its locale is an installed UTF-8 one.
func (l launch) environment() []string {
	if l.system == "windows" || l.system == "darwin" {
		return nil
	}
	system, _, _ := strings.Cut(
		cmp.Or(os.Getenv("LANGUAGE"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), ".")
	language := cmp.Or(strings.ReplaceAll(l.settings.Lang, "-", "_"), system)
	return append(os.Environ(), "LC_ALL=C.UTF-8", "LANGUAGE="+language, "FC_LANG="+language)
}
