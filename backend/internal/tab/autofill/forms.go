package autofill

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/tab/page"
)

// frameTimeout limits the check of one frame, which may be hung.
const frameTimeout = 2 * time.Second

// Form is a sign-in form, or one step of it, for which something is saved.
type Form struct {
	Document *page.Document
	// Fields has the parts that it asks for.
	Fields  map[signin.Part]page.Node
	SignIns []signin.Summary
}

// Parts lists what the form asks for and the sign-in has, in the order of filling.
func (f Form) Parts(of signin.Summary) []signin.Part {
	return slices.DeleteFunc([]signin.Part{signin.Username, signin.Password, signin.Code},
		func(part signin.Part) bool { return f.Fields[part] == 0 || !of.Has(part) })
}

// Forms finds a page's sign-in forms. It asks only the frames of a site that has a saved sign-in, and skips
// those that do not answer.
func Forms(ctx context.Context, p *page.Page, vault *signin.Vault) (forms []Form) {
	for _, d := range p.Documents() {
		if len(vault.For(policy.Origin(d.URL))) == 0 {
			continue
		}
		limited, cancel := context.WithTimeout(ctx, frameTimeout)
		found, _ := d.Engine().SignInForm(limited)
		cancel()
		form := Form{
			Document: d, Fields: map[signin.Part]page.Node{
				signin.Username: found.Username, signin.Password: found.Password, signin.Code: found.Code,
			},
		}
		form.SignIns = slices.DeleteFunc(vault.For(found.Origin), func(s signin.Summary) bool { return len(form.Parts(s)) == 0 })
		if len(form.SignIns) > 0 {
			forms = append(forms, form)
		}
	}
	return forms
}
