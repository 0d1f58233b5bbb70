package flow

import (
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/tab/action"
)

// longestWayIn is the most steps before a sign-in's password: a link, a user name, a button, and one to spare.
const longestWayIn = 4

var signInWords = regexp.MustCompile(`(?i)(sign|log)[ _-]?(in|on)\b|anmeld|connexion|iniciar sesi|登[录入]|ログイン`)

// SignInSteps returns the range of the steps with which a flow begins by signing in, or an empty one. A sign-in that
// depends on a parameter is none: being signed in already would mean being somebody else.
func (f Flow) SignInSteps() (from, to int) {
	from = slices.IndexFunc(f.Steps, func(s Step) bool { return s.Op != Navigate })
	if from < 1 {
		return 0, 0
	}
	isSecret := func(s Step) bool { return s.Op == Ask || s.Secret != "" && !strings.HasSuffix(s.Secret, ".username") }
	at := slices.IndexFunc(f.Steps[from:min(len(f.Steps), from+longestWayIn+1)], isSecret)
	if at < 0 {
		return 0, 0
	}
	to = from + at
	for to < len(f.Steps) && isSecret(f.Steps[to]) {
		// The person submits the form themselves, unless they were only asked to fill it.
		secret := f.Steps[to]
		if to++; secret.Op == Ask && !strings.HasPrefix(*secret.Value, "Enter ") {
			continue
		}
		submit := slices.IndexFunc(f.Steps[to:min(len(f.Steps), to+3)], func(s Step) bool { return s.Has(action.Submits) })
		to += submit + 1
	}
	words := f.Steps[from-1].URL
	for _, s := range f.Steps[from:to] {
		if s.Expect = (Expect{}); len(s.Uses()) > 0 || s.Tab != 0 {
			return 0, 0
		}
		if words += " " + s.String(); strings.HasSuffix(s.Secret, ".username") {
			words += " sign in"
		}
	}
	if to == len(f.Steps) || !signInWords.MatchString(words) {
		return 0, 0
	}
	return from, to
}
