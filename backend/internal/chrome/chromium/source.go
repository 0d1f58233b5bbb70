// Package chromium drives browsers that speak the whole DevTools protocol: the
// one that Pillion finds, installs and starts on its own profile, and remote ones.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/driver"
)

// ID is the `browser` id of Pillion's own browser.
const ID = "pillion"

const profilesFolder = "profiles"

// A first start on a slow disk or in a guest takes many seconds.
const launchTimeout = 40 * time.Second

// Source starts Pillion's own browser.
type Source struct {
	id, name string
	profile  profile
	home     settings.Home
	store    *settings.Store
	keychain Keychain

	// using is held while the browser is being started or the profile cleared.
	using   sync.Mutex
	current *browser
	choice  atomic.Pointer[Choice]

	// scale is shared by all profiles, and contains nil or a float64.
	scale *atomic.Value
}

// NewSource returns a Source that reads the settings at each Connect.
func NewSource(home settings.Home, store *settings.Store, keychain Keychain) *Source {
	return &Source{
		id: ID, name: "Pillion", profile: profile(home.Path("profile")), home: home, store: store, keychain: keychain,
		scale: &atomic.Value{},
	}
}

// Profile returns a Source for the same browser with another persistent profile.
func (s *Source) Profile(name string) *Source {
	// Profile names never differ only by case, since some file systems ignore it.
	folder := s.home.Path(profilesFolder, strings.ToLower(name))
	return &Source{
		id: name, name: name, profile: profile(folder), home: s.home, store: s.store, keychain: s.keychain, scale: s.scale,
	}
}

// ID implements driver.Source.
func (s *Source) ID() string { return s.id }

// Name implements driver.Source.
func (s *Source) Name() string { return s.name }

// Kind implements driver.Source.
func (*Source) Kind() driver.Kind { return driver.Own }

// SetScale sets the device scale factor of the next headless launch.
func (s *Source) SetScale(scale float64) { s.scale.Store(scale) }

// Connect starts the browser, with no tabs.
func (s *Source) Connect(ctx context.Context, events driver.Events) (driver.Browser, error) {
	s.using.Lock()
	defer s.using.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, launchTimeout, fmt.Errorf("it did not answer within %v", launchTimeout))
	defer cancel()
	if err := s.awaitClosed(ctx); err != nil {
		return nil, err
	}
	current := s.store.Get()
	commands, err := s.commands(current)
	if err != nil {
		return nil, err
	}
	var passedOver []error
	for _, command := range commands {
		plan := s.plan(ctx, current, command)
		b, err := s.start(ctx, plan, events)
		if err == nil {
			s.current = b
			s.choice.Store(&Choice{command[0], passedOver})
			return b, nil
		} else if !errors.Is(err, ErrUnfit) {
			return nil, plan.blameProgram(err)
		}
		slog.Warn("a browser was passed over", "error", err)
		passedOver = append(passedOver, err)
	}
	return nil, noneFit(passedOver)
}

// Choice is the program that was started, and why any preferred ones were skipped.
type Choice struct {
	Program    string
	PassedOver []error
}

// Choice describes the latest start, and is nil before the first.
func (s *Source) Choice() *Choice { return s.choice.Load() }

func (s *Source) commands(current settings.Settings) (commands [][]string, err error) {
	if len(current.Launcher) > 0 {
		return [][]string{current.Launcher}, nil
	}
	programs, err := Find(s.home, current.ExecutablePath)
	for _, program := range programs {
		commands = append(commands, []string{program})
	}
	return commands, err
}

func (s *Source) start(ctx context.Context, plan launch, events driver.Events) (*browser, error) {
	// An old browser is kept off the profile, which it could damage.
	if plan.build != nil {
		if err := checkAge(strings.Join(plan.command, " "), plan.build.version); err != nil {
			return nil, err
		}
	}
	var signedOut bool
	err := s.profile.prepare(ctx)
	if err == nil {
		plan.key, signedOut, err = plan.chooseCookies(ctx, s.keychain)
	}
	if err != nil {
		return nil, phrase.New("Cannot save {path}. Check that the disk has room and the folder can be written to.",
			s.profile).For(
			fault.New(fault.BrowserUnavailable,
				"Cannot use the browser profile (%w). Check that the disk has room and the folder can be written to.", err))
	}
	process, root, err := plan.start(ctx)
	if err != nil {
		return nil, err
	}
	b := newBrowser(root, events)
	if b.process = process; !plan.windowed() {
		b.build = plan.build
	}
	b.traits = driver.Traits{Windowed: plan.windowed(), SharedDisk: true, Scale: plan.scale, SignedOut: signedOut}
	b.downloads.store = s.store
	if err := b.open(ctx); err != nil {
		root.End(err)
		return nil, process.failure(ctx, err)
	}
	s.profile.noteSocketFolder()
	return b, nil
}

func (s *Source) plan(ctx context.Context, current settings.Settings, command []string) launch {
	l := launch{
		system: runtime.GOOS, settings: current, command: command, profile: s.profile, scale: 1, build: identify(ctx, command),
	}
	if !l.windowed() {
		scale, _ := s.scale.Load().(float64)
		l.scale = min(max(scale, 1), 3)
	}
	return l
}

// ClearData deletes every profile with its cookies, storage, history and cache. Their browsers must be closed.
func (s *Source) ClearData() error {
	s.using.Lock()
	defer s.using.Unlock()
	ctx := context.Background()
	if err := s.awaitClosed(ctx); err != nil {
		return err
	}
	s.profile.endLeftovers(ctx)
	further, _ := os.ReadDir(s.home.Path(profilesFolder)) // There may be none.
	for _, folder := range further {
		s.Profile(folder.Name()).profile.endLeftovers(ctx)
	}
	return errors.Join(os.RemoveAll(string(s.profile)), os.RemoveAll(s.home.Path(profilesFolder)))
}

// awaitClosed waits for the process of a connection that has ended.
func (s *Source) awaitClosed(ctx context.Context) error {
	if s.current == nil {
		return nil
	}
	if s.current.root.Err() == nil && !s.current.closing.Load() {
		return errors.New("the browser is still open; close it first")
	}
	select {
	case <-s.current.process.exited:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
