package page

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// Reasons for keeping a saved secret and an agent's code apart.
var (
	ErrScripted  = errors.New("an agent has run script in this page, or in one that can reach it")
	ErrMocked    = errors.New("a mock has answered a request of this page, or of one that can reach it")
	ErrUnwatched = errors.New("this page, or one that can reach it, was loaded before Pillion connected, " +
		"so an agent may have run script in it")
	ErrWorker    = errors.New("this page had a service worker that an agent's script may have left, which is now removed")
	ErrHasSecret = errors.New("this page, or one that it can reach, holds a saved sign-in")
)

// maxMarked is well above the number of documents that the back-forward cache can bring back.
const maxMarked = 64

// nearDocuments covers the steps of a sign-in, in any of which a site may put the password back.
const nearDocuments = 3

// trustMu guards every Trust, because a mark spreads over several tabs at once. No lock is taken under it.
var trustMu sync.Mutex

// Trust keeps saved secrets and an agent's code out of each other's reach. It marks a tab's top
// document, which stands for all its frames. A tab, its opener and their pop-ups can script one
// another, so tampering spreads to every document that they show while a tampered one lives.
type Trust struct {
	// family lists the related tabs, this one included. It is nil for a tab that never had any.
	family *[]*Trust
	loader string
	now    marks
	// others contains the marks of documents that may return from the back-forward cache, or are about to load.
	others []markedLoader
	// near counts down the documents that follow one with a secret.
	near int
	// typed is set once anyone has typed a password in the tab.
	typed bool
}

type marks struct {
	// tampered says why the document may run an agent's code.
	tampered  error
	hasSecret bool
}

type markedLoader struct {
	loader string
	marks
}

func (t *Trust) familyLocked() []*Trust {
	if t.family == nil {
		return []*Trust{t}
	}
	return *t.family
}

// Join relates a new tab to its opener.
func (t *Trust) Join(opener *Trust) {
	trustMu.Lock()
	defer trustMu.Unlock()
	if opener.family == nil {
		opener.family = &[]*Trust{opener}
	}
	t.family, t.now.tampered = opener.family, opener.now.tampered
	*t.family = append(*t.family, t)
}

// Leave resets a tab that has lost its documents, and with them its ties to other tabs.
func (t *Trust) Leave() {
	trustMu.Lock()
	defer trustMu.Unlock()
	if t.family != nil {
		*t.family = slices.DeleteFunc(*t.family, func(other *Trust) bool { return other == t })
	}
	*t = Trust{}
}

// Related reports whether two tabs can reach each other. A tab is related to itself.
func (t *Trust) Related(other *Trust) bool {
	trustMu.Lock()
	defer trustMu.Unlock()
	return slices.Contains(t.familyLocked(), other)
}

// Alone reports whether the tab has no opener or pop-up, so that loading it again gives a clean document.
func (t *Trust) Alone() bool {
	trustMu.Lock()
	defer trustMu.Unlock()
	return len(t.familyLocked()) == 1
}

// Tamper must be called before an agent's code enters the tab; why is the error that later refuses a secret. If that
// code could reach a secret, it returns ErrHasSecret and marks nothing.
func (t *Trust) Tamper(why error) error {
	trustMu.Lock()
	defer trustMu.Unlock()
	if t.reachesSecretLocked() {
		return ErrHasSecret
	}
	t.spreadLocked(why)
	return nil
}

func (t *Trust) spreadLocked(why error) {
	for _, member := range t.familyLocked() {
		if member.now.tampered == nil {
			member.now.tampered = why
		}
	}
}

// ReachesSecret reports whether Tamper would refuse.
func (t *Trust) ReachesSecret() bool {
	trustMu.Lock()
	defer trustMu.Unlock()
	return t.reachesSecretLocked()
}

func (t *Trust) reachesSecretLocked() bool {
	return slices.ContainsFunc(t.familyLocked(), func(member *Trust) bool { return member.now.hasSecret })
}

// NearSecret reports whether a secret is in reach, or was in one of the last few documents.
func (t *Trust) NearSecret() bool {
	trustMu.Lock()
	defer trustMu.Unlock()
	return t.near > 0 || t.reachesSecretLocked()
}

// NoteTyped records that a password has been typed in the tab.
func (t *Trust) NoteTyped() {
	trustMu.Lock()
	defer trustMu.Unlock()
	t.typed = true
}

// HadPassword reports whether NoteTyped has been called.
func (t *Trust) HadPassword() bool {
	trustMu.Lock()
	defer trustMu.Unlock()
	return t.typed
}

// Tampered returns why the tab's document may run an agent's code, or nil.
func (t *Trust) Tampered() error {
	trustMu.Lock()
	defer trustMu.Unlock()
	return t.now.tampered
}

// Entrust must be called before a secret enters the tab. If Tampered is not nil, it returns that and marks nothing.
func (t *Trust) Entrust() error {
	trustMu.Lock()
	defer trustMu.Unlock()
	t.now.hasSecret = t.now.hasSecret || t.now.tampered == nil
	return t.now.tampered
}

// NoteSecret marks a document that was found to contain a secret, however that got there.
func (t *Trust) NoteSecret() {
	trustMu.Lock()
	defer trustMu.Unlock()
	t.now.hasSecret = true
}

// show records a new top document. If the browser was not seen to load it, it keeps the marks of the previous one,
// which may have written it, as with a javascript: address.
func (t *Trust) show(loader, url string, loaded bool) {
	trustMu.Lock()
	defer trustMu.Unlock()
	if loader == t.loader {
		return
	}
	t.keepLocked(t.loader, t.now)
	if t.near = max(t.near-1, 0); t.now.hasSecret {
		t.near = nearDocuments
	}
	if t.loader = loader; loaded {
		// A blob has the origin of the script that wrote it.
		if t.now.hasSecret = false; !strings.HasPrefix(url, "blob:") {
			t.now.tampered = nil
		}
	}
	for _, known := range t.others {
		if known.loader == loader {
			t.now.hasSecret = t.now.hasSecret || known.hasSecret
			if known.tampered != nil {
				t.now.tampered = known.tampered
			}
		}
	}
	for _, member := range t.familyLocked() {
		t.spreadLocked(member.now.tampered)
	}
}

func (t *Trust) keepLocked(loader string, kept marks) {
	if kept != (marks{}) {
		t.others = append(t.others[max(0, len(t.others)-maxMarked):], markedLoader{loader, kept})
	}
}

// mayMock must be called before a mock answers or changes a request. It marks the document as tampered, and for a
// navigation also the next one. If a saved secret is in reach it marks nothing and returns false: the request must then
// continue unchanged, since a mocked redirect could send the secret anywhere.
func (t *Trust) mayMock(paused fetch.EventRequestPaused) bool {
	if t.Tamper(ErrMocked) != nil {
		return false
	}
	if paused.ResourceType == network.ResourceTypeDocument {
		trustMu.Lock()
		defer trustMu.Unlock()
		// A navigation's request has the id of its loader.
		t.keepLocked(string(paused.NetworkID), marks{tampered: ErrMocked})
	}
	return true
}
