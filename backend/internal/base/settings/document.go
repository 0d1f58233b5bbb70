package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
)

const (
	settingsVersion = 1
	// maxQuoted is how much of the file a message repeats.
	maxQuoted = 120
)

// A document is settings.json as the person wrote it, with their comments, order and unknown keys.
type document struct {
	root     hujson.Value
	members  *hujson.Object
	settings Settings
	findings Findings
	newer    bool
}

// contents is what one read of the file gave. A missing file has no text.
type contents struct{ text, failure string }

func readContents(path string) contents {
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return contents{failure: err.Error()}
	}
	return contents{text: string(saved)}
}

// parse always returns a document. One with mistakes is good only for its findings.
func (c contents) parse() *document {
	d := &document{settings: Defaults()}
	if c.failure != "" {
		return d.refuse(0, unreadable(c.failure))
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), []byte(c.text))
	if err != nil {
		return d.refuse(0, unreadable(err.Error()))
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{\n}\n")
	}
	if d.root, err = hujson.Parse(append(bytes.TrimRight(text, "\n"), '\n')); err != nil {
		return d.refuse(ExplainSyntax(err))
	}
	if d.members, _ = d.root.Value.(*hujson.Object); d.members == nil {
		return d.refuse(1, phrase.New("The settings must be inside braces.").For(
			errors.New(`the settings must be an object such as {"mode": "window"}`)))
	}
	d.readMembers(text)
	return d
}

func (d *document) readMembers(text []byte) {
	lineOfKey := map[string]int{}
	for _, member := range d.members.Members {
		line := 1 + bytes.Count(text[:member.Name.StartOffset], []byte("\n"))
		key, value := keyOf(member), member.Value.Clone()
		value.Minimize()
		if key == "version" {
			if version, isLiteral := value.Value.(hujson.Literal); isLiteral && version.Float() > settingsVersion {
				d.newer, d.findings = true, Findings{}
				d.refuse(line, newer("the file"))
				return
			}
			continue
		}
		if _, known := rules[key]; !known {
			if meant := restrictionMeant(key); meant != "" {
				d.refuse(line, phrase.New("{key} is no setting. Did you mean {meant}?", key, meant).For(
					fmt.Errorf("there is no setting named %q; %q was probably meant", key, meant)))
				continue
			}
			d.findings.UnknownKeys = append(d.findings.UnknownKeys, UnknownKey{line, quote.Cut(key, maxQuoted)})
			continue
		}
		before := d.settings.values()[key]
		if err := d.settings.assign(key, value.Pack()); err != nil {
			d.refuse(line, err)
			continue
		}
		if first, repeated := lineOfKey[key]; repeated && !bytes.Equal(before, d.settings.values()[key]) {
			d.refuse(line, phrase.New("{key} already has another value on line {line}. Remove one of the two.", key, first).For(
				fmt.Errorf("%s already has another value on line %d; remove one of the two", key, first)))
		}
		lineOfKey[key] = line
	}
}

func unreadable(cause string) error {
	return phrase.New("The file cannot be read: {cause}", cause).For(errors.New("cannot be read: " + cause))
}

// refuse takes an error that carries a phrase.Message.
func (d *document) refuse(line int, reason error) *document {
	d.findings.Mistakes = append(d.findings.Mistakes, Mistake{line, reason.Error(), phrase.Of(reason)})
	return d
}

// check is the error for the person when the document, read from path, cannot be used.
func (d *document) check(path string) error {
	switch {
	case d.newer:
		return newer(path)
	case d.findings.Mistakes != nil:
		return phrase.New("Nothing was saved, because settings.json has a mistake on line {line}. Correct it first.",
			max(d.findings.Mistakes[0].Line, 1)).For(
			fmt.Errorf("%s, %s. Correct the file, or delete it to get the defaults", path, joinMistakes(d.findings.Mistakes)))
	}
	return nil
}

// ExplainSyntax takes the line from hujson's message, which is the only place that has it.
func ExplainSyntax(err error) (line int, _ error) {
	var column int
	place, reason, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	_, _ = fmt.Sscanf(place, "line %d, column %d", &line, &column)
	reason = fmt.Sprintf("%s at column %d", quote.Cut(reason, maxQuoted), column)
	why := phrase.New("The text at column {column} is not valid JSON.", column)
	switch {
	case strings.Contains(reason, "invalid literal") && strings.Contains(reason, `\`):
		reason += ` (write each backslash twice, as in "C:\\Users")`
		why = phrase.New("The text at column {column} is not valid JSON. Write each backslash twice.", column)
	case strings.Contains(reason, "(expecting ','"):
		reason = fmt.Sprintf(
			"a comma or a closing bracket is missing before column %d; look at the end of the previous value", column)
		why = phrase.New("A comma or a closing bracket is missing before column {column}.", column)
	}
	return line, why.For(errors.New(reason))
}

// keyOf is the setting that a member names, or its name as written if it names none.
func keyOf(member hujson.ObjectMember) string {
	name, _ := member.Name.Value.(hujson.Literal)
	return keyMeant(name.String())
}

// set changes key in place, or adds it at the end.
func (d *document) set(key string, value jsontext.Value) {
	found := false
	for i, member := range d.members.Members {
		if keyOf(member) == key {
			d.members.Members[i].Value.Value, found = hujson.Literal(value), true
		}
	}
	if !found {
		// What follows the last member, such as its comment, stays with it.
		before := append(bytes.TrimRight(d.members.AfterExtra, " \t\r\n"), "\n  "...)
		d.members.AfterExtra = hujson.Extra("\n")
		d.members.Members = append(d.members.Members, hujson.ObjectMember{
			Name:  hujson.Value{BeforeExtra: before, Value: hujson.String(key)},
			Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal(value)},
		})
	}
}

func (d *document) pack() []byte {
	d.set("version", fmt.Append(nil, settingsVersion))
	return d.root.Pack()
}
