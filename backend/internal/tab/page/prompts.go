package page

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/fetch"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

const maxPromptText = 2000

// promptIDs tell one prompt from the next, so that an answer never lands on the wrong one.
var promptIDs atomic.Int64

// Dialog is an open alert, confirm, prompt, beforeunload or repost.
type Dialog struct {
	ID      int64
	Type    string
	Message string
	// Default is a prompt's suggested answer.
	Default string
	// URL is the address of the frame that asks.
	URL string

	// answer is set for a repost.
	answer chan bool
}

func (d *Dialog) String() string {
	if d.Type == repostDialog {
		return "A dialog asks whether to send the form again: " +
			"this page is the answer to a POST, and reloading repeats what that did"
	}
	if d.Type == string(cdppage.DialogTypeBeforeunload) {
		return "A beforeunload dialog asks whether to leave the page"
	}
	return fmt.Sprintf("A dialog is open: %s %s", d.Type, quote.Text(d.Message))
}

// Auth is a request for HTTP sign-in. The navigation waits until it is answered.
type Auth struct {
	ID     int64
	Origin string
	Realm  string
	Proxy  bool
	// Refused is set when the navigation has already been given a name and a password for this.
	Refused bool

	session *cdp.Session
	request fetch.RequestID
}

func (a *Auth) String() string {
	return fmt.Sprintf("%s asks for HTTP authentication (401, realm %s)", a.Origin, quote.Text(a.Realm))
}

func (p *Page) watchDialogs() {
	cdp.On(p.session, cdppage.JavascriptDialogOpening, func(e cdppage.EventJavascriptDialogOpening) {
		p.update(func(s *State) {
			// A page that is being left may only ask whether to leave. Any other dialog would hold up the next page.
			if p.leavingLocked() && e.Type != cdppage.DialogTypeBeforeunload {
				cdp.Send(p.session, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{})
				return
			}
			s.Dialog = &Dialog{
				ID: promptIDs.Add(1), Type: string(e.Type), URL: e.URL,
				Message: quote.Cut(e.Message, maxPromptText), Default: e.DefaultPrompt,
			}
		})
	})
	cdp.On(p.session, cdppage.JavascriptDialogClosed, func(e cdppage.EventJavascriptDialogClosed) {
		p.update(func(s *State) {
			if s.Dialog != nil && s.Dialog.Type == string(cdppage.DialogTypeBeforeunload) && !e.Result {
				p.abandonLocked(s)
			}
			s.Dialog = nil
		})
	})
}

var errAnswered = fault.New(fault.TargetNotFound, "That dialog is no longer open. Take a snapshot to see the page.")

// AnswerDialog accepts or dismisses the dialog with this id; text answers a prompt.
func (p *Page) AnswerDialog(ctx context.Context, id int64, accept bool, text string) error {
	open := p.State().Dialog
	if open == nil || open.ID != id {
		return errAnswered
	}
	if open.Type == repostDialog {
		return p.answerRepost(ctx, open, accept)
	}
	err := cdp.Do(ctx, p.session, cdppage.HandleJavaScriptDialog,
		cdppage.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
	if err != nil && !IsRefusal(err) {
		return err
	}
	p.closeDialog(open)
	if err != nil {
		return errAnswered
	}
	return nil
}

func (i *interceptor) onAuthRequired(s *cdp.Session, e fetch.EventAuthRequired) {
	auth := &Auth{
		ID: promptIDs.Add(1), Origin: e.AuthChallenge.Origin, Realm: quote.Cut(e.AuthChallenge.Realm, maxPromptText),
		Proxy: e.AuthChallenge.Source == fetch.AuthChallengeSourceProxy, session: s, request: e.RequestID,
	}
	main := i.page.isMain(s, e.FrameID)
	switch {
	case i.page.config.Kind == driver.Personal:
		// The browser asks in its own window; the state only tells agents why the page waits.
		auth.answer(fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseDefault})
	case !main:
		auth.answer(fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth})
	}
	if main {
		i.page.update(func(state *State) {
			last := i.page.nav.signedIn
			auth.Refused = last != nil && last.Origin == auth.Origin && last.Realm == auth.Realm && last.Proxy == auth.Proxy
			state.Auth = auth
		})
	}
}

func (a *Auth) answer(response fetch.AuthChallengeResponse) cdp.Reply[cdp.Empty] {
	return cdp.Send(a.session, fetch.ContinueWithAuth,
		fetch.ContinueWithAuthParams{RequestID: a.request, AuthChallengeResponse: &response})
}

// AnswerAuth signs in to the request with this id, or with accept false shows the site's refusal.
func (p *Page) AnswerAuth(ctx context.Context, id int64, accept bool, user, password string) error {
	var auth *Auth
	p.update(func(s *State) {
		if s.Auth != nil && s.Auth.ID == id {
			auth, p.nav.signedIn, s.Auth = s.Auth, s.Auth, nil
		}
	})
	if auth == nil {
		return errAnswered
	}
	response := fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	if accept {
		response = fetch.AuthChallengeResponse{
			Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: user, Password: password,
		}
	}
	_, err := auth.answer(response).Wait(ctx)
	return err
}

// BadCertificate reports whether the error page is about the site's certificate.
func (s State) BadCertificate() bool { return strings.HasPrefix(s.LoadError, "net::ERR_CERT_") }

// AllowCertificate makes Chromium's own one-site exception for the certificate on show, and loads the page.
func (p *Page) AllowCertificate(ctx context.Context) error {
	if !p.State().BadCertificate() {
		return errAnswered
	}
	if _, err := p.Await(ctx, func(s State) bool { return s.Loaded }); err != nil {
		return err
	}
	ran, err := cdp.Call(ctx, p.session, runtime.Evaluate,
		runtime.EvaluateParams{Expression: "certificateErrorPageController.proceed()"})
	if err != nil {
		return err
	}
	return Thrown(ran.ExceptionDetails)
}
