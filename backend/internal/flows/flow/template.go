package flow

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"pillion/backend/internal/base/pattern"
)

// An encoding escapes a value so that it stays plain text where it is inserted. Before is the text that precedes it.
type encoding func(value, before string) string

func asText(value, _ string) string { return value }

func inAddress(value, before string) string {
	switch {
	case before == "":
		return value
	case strings.Contains(before, "?"):
		return url.QueryEscape(value)
	}
	segments := strings.Split(value, "/")
	if slices.Contains(segments, "..") {
		return url.PathEscape(value)
	}
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return strings.Join(segments, "/")
}

// inScript escapes a value so that it is correct in any kind of string literal, and cannot run as code outside one.
func inScript(value, _ string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(value)) {
		if unit < unicode.MaxASCII && pattern.IsWordly(rune(unit)) {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// place says what kind of text a template is.
type place int

const (
	typed place = iota
	address
	script
	sought
	// label is the name of a field, which stays the same whatever is entered in it.
	label
	expected
)

// mapTexts returns the step with each of its templates changed.
func (s Step) mapTexts(change func(template string, at place) string) Step {
	s.URL = change(s.URL, address)
	if s.Value != nil {
		s.Value = new(change(*s.Value, typed))
	}
	s.Files = mapEach(s.Files, func(file string) string { return change(file, typed) })
	s.Target, s.To = mapLocator(s.Target, s.Value != nil, change), mapLocator(s.To, false, change)
	if s.With != nil {
		s.With = mapStrings(s.With, "", change).(map[string]any)
	}
	s.Expect.URL = change(s.Expect.URL, address)
	s.Expect.Writes = mapEach(s.Expect.Writes, func(write string) string { return change(write, expected) })
	for _, text := range []*string{&s.Expect.Shows, &s.Expect.Appears, &s.Expect.Gone, &s.Expect.Dialog, &s.Expect.Download} {
		*text = change(*text, expected)
	}
	return s
}

func mapEach[T, U any](list []T, change func(T) U) (changed []U) {
	for _, one := range list {
		changed = append(changed, change(one))
	}
	return changed
}

func mapStrings(value any, name string, change func(string, place) string) any {
	switch value := value.(type) {
	case string:
		return change(value, map[string]place{"expression": script, "url": address, "urlIncludes": address}[name])
	case []any:
		return mapEach(value, func(item any) any { return mapStrings(item, name, change) })
	case map[string]any:
		changed := map[string]any{}
		for name, member := range value {
			changed[name] = mapStrings(member, name, change)
		}
		return changed
	}
	return value
}

// Fill puts values in place of the parameters. The texts are still templates, for Plain or a match.
func (s Step) Fill(values Values) Step {
	return s.mapTexts(func(template string, at place) string {
		encode := map[place]encoding{address: inAddress, script: inScript}[at]
		if encode == nil {
			encode = asText
		}
		return pattern.Rewrite(template, pattern.AsIs, func(token, before string) string {
			name, isParam := pattern.ParamOf(token)
			if value, has := values[name]; isParam && has {
				return pattern.Literal(encode(value, before))
			}
			return token
		})
	})
}

// Plain makes plain text of all that a filled step enters or passes on.
func (s Step) Plain() Step {
	plain := s.mapTexts(func(template string, _ place) string { return pattern.Plain(template) })
	plain.Target, plain.To, plain.Expect = s.Target, s.To, s.Expect
	return plain
}

// Uses lists the parameters in a step.
func (s Step) Uses() (names []string) {
	s.mapTexts(func(template string, _ place) string {
		for _, name := range pattern.Params(template) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return template
	})
	return names
}
