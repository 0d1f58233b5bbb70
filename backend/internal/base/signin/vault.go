package signin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
)

// refreshTimeout is how long a start or a reply waits for the keychain. A prompt to unlock takes longer.
const refreshTimeout = 2 * time.Second

// Vault manages the saved sign-ins. Each use and change reads the file with the key anew, so
// locking the keychain stops them.
type Vault struct {
	storage  storage
	redactor *redact.Redactor
	watchers fanout.Changes
	// writing is held from reading the file until it is written.
	writing    sync.Mutex
	refreshing singleflight.Group

	mu sync.Mutex
	// known is what the latest read found, and problem why that failed.
	known   []Summary
	problem error
	// digests has a hash of each known password, by its entry's name.
	digests map[string][sha256.Size]byte
	// writes counts the changes, so that a slow read cannot bring back an older list.
	writes int
	// lastCodes has the code that each entry gave last.
	lastCodes map[string]string
}

// Open registers the saved passwords with the redactor. A vault that cannot be read reports the error when it is used.
func Open(home settings.Home, keychain Keychain, redactor *redact.Redactor) *Vault {
	v := &Vault{
		storage: storage{home.Path("signins.json"), home.Path("signins.key"), keychain}, redactor: redactor,
		lastCodes: map[string]string{},
	}
	v.problem = locked(errors.New("it has not answered yet"))
	v.Refresh()
	return v
}

// Refresh reads the file for Known. If the keychain is slow, the read continues after Refresh returns.
func (v *Vault) Refresh() {
	select {
	case <-v.refreshing.DoChan("", func() (any, error) { return v.read(context.Background()) }):
	case <-time.After(refreshTimeout):
	}
}

// Watch calls changed when Known may have changed.
func (v *Vault) Watch(changed func()) (stop func()) { return v.watchers.Watch(changed) }

// Known lists the sign-ins as they were last read, or is nil if they never were, and says why the latest attempt
// failed. It never waits.
func (v *Vault) Known() ([]Summary, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.known, v.problem
}

// For is Known for one origin.
func (v *Vault) For(origin string) []Summary {
	known, _ := v.Known()
	return slices.DeleteFunc(slices.Clone(known), func(s Summary) bool { return !slices.Contains(s.Sites, origin) })
}

// List reads the sign-ins.
func (v *Vault) List(ctx context.Context) ([]Summary, error) {
	content, err := v.read(ctx)
	return summaries(content.entries), err
}

// KeyFile returns the file that has the key, or would get it, and "" where the keychain does.
func (v *Vault) KeyFile(ctx context.Context) (string, error) {
	content, err := v.read(ctx)
	if err != nil || content.account != "" || content.key == nil && v.storage.keychain.Present(ctx) {
		return "", err
	}
	return v.storage.keyPath, nil
}

func summaries(entries []entry) []Summary {
	all := make([]Summary, len(entries))
	for i, e := range entries {
		all[i] = e.summary()
	}
	return all
}

func (v *Vault) read(ctx context.Context) (opened, error) {
	v.mu.Lock()
	writes := v.writes
	v.mu.Unlock()
	content, err := v.storage.read(ctx)
	if ctx.Err() != nil {
		return opened{}, context.Cause(ctx)
	}
	v.learn(content.entries, writes, err)
	return content, err
}

// learn caches the file's content as of the given count of writes.
func (v *Vault) learn(entries []entry, writes int, problem error) {
	digests := map[string][sha256.Size]byte{}
	for _, e := range entries {
		digests[e.Name] = sha256.Sum256([]byte(e.Password))
		// A password that was never filled has reached no page through Pillion, and an import
		// can bring many common words.
		if e.Used || !redact.Weak(e.Password) {
			v.redactor.RememberSaved(e.Password)
		}
		v.redactor.RememberSaved(totpKey(e.TOTP))
	}
	v.mu.Lock()
	before := v.known
	if writes >= v.writes {
		if v.writes, v.problem = writes, problem; problem == nil {
			v.known, v.digests = summaries(entries), digests
		}
	}
	changed := !reflect.DeepEqual(before, v.known)
	v.mu.Unlock()
	if changed {
		v.watchers.Emit()
	}
}

// change stores what edit makes of the entries. After an error the file is as it was.
func (v *Vault) change(ctx context.Context, edit func([]entry) ([]entry, error)) error {
	v.writing.Lock()
	defer v.writing.Unlock()
	content, err := v.read(ctx)
	if err != nil {
		return err
	}
	if content.entries, err = edit(content.entries); err != nil {
		return err
	}
	slices.SortFunc(content.entries, func(a, b entry) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	if err = v.storage.write(ctx, content); err == nil {
		v.mu.Lock()
		writes := v.writes + 1
		v.mu.Unlock()
		v.learn(content.entries, writes, nil)
	}
	return err
}

func indexOf(entries []entry, name string) int {
	return slices.IndexFunc(entries, func(e entry) bool { return strings.EqualFold(e.Name, strings.TrimSpace(name)) })
}

// Saved is the result of Save.
type Saved struct {
	Summary
	Replaced bool `json:"replaced"`
	// Weak is set for a password that also occurs in ordinary text.
	Weak bool `json:"weak"`
	// CommandFailure says why the command gave no password when it was tried.
	CommandFailure string `json:"commandFailure"`
}

// Save adds a sign-in, or changes the one that has the draft's old name or else its name.
func (v *Vault) Save(ctx context.Context, draft Draft) (saved Saved, err error) {
	e, err := draft.check()
	if err != nil {
		return saved, err
	}
	var output string
	if e.Command != "" {
		var complaint string
		if output, complaint, err = runCommand(ctx, e.Command); err != nil {
			saved.CommandFailure = strings.TrimSuffix(err.Error()+": "+quote.Cut(complaint, 300), ": ")
		}
	}
	err = v.change(ctx, func(entries []entry) ([]entry, error) {
		at, namesake := indexOf(entries, cmp.Or(draft.OldName, e.Name)), indexOf(entries, e.Name)
		switch {
		case at < 0 && draft.OldName != "":
			return nil, notSaved(draft.OldName)
		case namesake >= 0 && namesake != at:
			return nil, phrase.New("A sign-in named {name} exists. Edit it, or choose another name.", e.Name)
		case at >= 0:
			if err := e.inherit(entries[at], draft.RemoveTOTP); err != nil {
				return nil, err
			}
			saved.Replaced, entries = true, slices.Delete(entries, at, at+1)
		case e.Password == "" && e.Command == "":
			return nil, phrase.New("A sign-in needs a password, or a command that prints it.")
		}
		if output != "" {
			e.Password = output
		}
		return append(entries, e), nil
	})
	saved.Summary, saved.Weak = e.summary(), e.Password != "" && redact.Weak(e.Password)
	return saved, err
}

func notSaved(name string) error { return phrase.New("No sign-in is saved as “{name}”.", name) }

// Remove forgets a sign-in. Its password stays masked until Pillion quits.
func (v *Vault) Remove(ctx context.Context, name string) error {
	return v.change(ctx, func(entries []entry) ([]entry, error) {
		at := indexOf(entries, name)
		if at < 0 {
			return nil, notSaved(name)
		}
		return slices.Delete(entries, at, at+1), nil
	})
}
