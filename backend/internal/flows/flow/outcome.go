package flow

// Outcome is how one replay ended.
type Outcome struct {
	// Ran counts the steps that were done and checked, of Steps.
	Ran   int `json:"ran"`
	Steps int `json:"steps"`
	// Code is the cause's error code, and empty after a success.
	Code string `json:"code"`
	// Sent is set once any step has sent input that must not be repeated.
	Sent bool `json:"sent"`
	// Message is one line, and Report the whole reply.
	Message string `json:"message"`
	Report  string `json:"report"`
	// Said is the site's own word on the run, and URL the address where it ended.
	Said string `json:"said"`
	URL  string `json:"url"`
	// StepSent is set when the step at which it stopped was sent, and NeedsSignIn when it stopped on a sign-in form.
	StepSent    bool `json:"stepSent"`
	NeedsSignIn bool `json:"needsSignIn"`
	// Files are the paths of what it saved or downloaded.
	Files []string `json:"files"`
}

// Done reports whether every step ran.
func (o Outcome) Done() bool { return o.Steps > 0 && o.Ran == o.Steps && o.Code == "" }
