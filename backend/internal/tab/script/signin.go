package script

import "context"

// SignInPart is the part of a sign-in that a field takes.
type SignInPart string

// SignInForm is the fields of the sign-in form that a document shows. Those that it lacks are 0.
type SignInForm struct {
	Origin   string `json:"origin"`
	Username Node   `json:"username"`
	Password Node   `json:"password"`
	Code     Node   `json:"code"`
}

// SignInForm finds the sign-in form, which may be one step of several.
func (e Engine) SignInForm(ctx context.Context) (SignInForm, error) {
	return ask[SignInForm](ctx, e.world, "signInForm")
}

// SecretTarget is where a secret would go.
type SecretTarget struct {
	Origin string `json:"origin"`
	// Secure is false if any frame around it came unencrypted from another computer.
	Secure bool `json:"secure"`
	// Fits is set when the field is of the kind that takes this part.
	Fits bool `json:"fits"`
}

// SecretTarget checks a field for a part of a sign-in.
func (e Engine) SecretTarget(ctx context.Context, field Node, part SignInPart) (SecretTarget, error) {
	return ask[SecretTarget](ctx, e.world, "secretTarget", field, part)
}

// FillSecret checks the origin and the field again, and in the same task replaces the field's value.
// It returns "filled", "partly", or with nothing entered "refused" or "tooLong".
func (e Engine) FillSecret(ctx context.Context, field Node, part SignInPart, origin, secret string) (string, error) {
	return ask[string](ctx, e.world, "fillSecret", field, part, origin, secret)
}

// CodeIn returns the value of a field, or of the row of boxes that it is in.
func (e Engine) CodeIn(ctx context.Context, field Node) (string, error) {
	return ask[string](ctx, e.world, "codeIn", field)
}

// Contents is where a site may have put a secret.
type Contents struct {
	Values []string `json:"values"`
	Markup string   `json:"markup"`
}

// Texts returns all that a picture of the document could show: its fields' values, and its text in place of the markup.
func (e Engine) Texts(ctx context.Context) (Contents, error) {
	return ask[Contents](ctx, e.world, "texts")
}

// Contents returns the fields' values, and if asked the address and markup.
func (e Engine) Contents(ctx context.Context, withMarkup bool) (Contents, error) {
	return ask[Contents](ctx, e.world, "contents", withMarkup)
}

// Conceal keeps secrets in the document from being shown in a field, copied or partly edited.
func (e Engine) Conceal(ctx context.Context, secrets ...string) error {
	return e.world.Ask(ctx, nil, "conceal", spread(secrets)...)
}

// Veil paints over whatever shows a concealed secret, a revealed password or one of these. The caller must call Unveil.
func (e Engine) Veil(ctx context.Context, passwords ...string) error {
	return e.world.Ask(ctx, nil, "veil", spread(passwords)...)
}

// Unveil undoes one Veil.
func (e Engine) Unveil() { e.world.Tell("unveil") }

// Seal stops typing in password fields if the document is tampered, or has a service worker. The field shows a message.
func (e Engine) Seal(ctx context.Context, tampered bool, message string) error {
	return e.world.Ask(ctx, nil, "seal", tampered, message)
}

// LiftSeal lets input through until LowerSeal.
func (e Engine) LiftSeal(ctx context.Context) error { return e.world.Ask(ctx, nil, "liftSeal") }

// LowerSeal undoes LiftSeal.
func (e Engine) LowerSeal() { e.world.Tell("lowerSeal") }

// HasWorker reports whether a service worker can see the document's requests.
func (e Engine) HasWorker(ctx context.Context) (bool, error) {
	return ask[bool](ctx, e.world, "hasWorker")
}

// DropWorkers removes the service workers of the document's origin, and their caches.
func (e Engine) DropWorkers(ctx context.Context) error { return e.world.Ask(ctx, nil, "dropWorkers") }
