package tools

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
)

// maxWords keeps a search within the size limit of a regular expression.
const maxWords = 4000

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidRequest, format, args...)
}

// tidyArguments checks a call's arguments, and normalizes models' loose input to match the schema.
func (s *schema) tidyArguments(raw []byte) ([]byte, error) {
	var given any
	if len(raw) > 0 {
		if err := cdp.Decode(raw, &given); err != nil {
			return nil, invalid("The arguments are not JSON: %v. Send one object.", err)
		}
	}
	if given == nil {
		given = map[string]any{}
	}
	tidy, err := s.tidy(given, "arguments")
	if err != nil {
		return nil, err
	}
	return json.Marshal(tidy)
}

// tidy returns nil for a placeholder value that means "unused".
func (s *schema) tidy(value any, name string) (any, error) {
	text, isText := value.(string)
	if value == nil || isText && text == "" && !s.keepEmpty {
		return nil, nil
	}
	if s.takesJSON && !isText {
		encoded, err := json.Marshal(value, json.Deterministic(true))
		return string(encoded), err
	}
	if s.Type == "string" {
		return s.tidyString(value, name)
	}
	if isText {
		var parsed any
		if cdp.Decode([]byte(text), &parsed) == nil || cdp.Decode([]byte(strings.ToLower(text)), &parsed) == nil {
			if value = parsed; value == nil {
				return nil, nil
			}
		}
	}
	switch typed := value.(type) {
	case bool:
		if s.Type == "boolean" {
			return typed, nil
		}
	case float64:
		if s.Type == "number" || s.Type == "integer" && typed == math.Trunc(typed) && math.Abs(typed) <= math.MaxInt32 {
			return typed, nil
		}
	case map[string]any:
		if s.Type == "object" {
			return s.tidyObject(typed, name)
		}
	}
	if s.Type == "array" {
		return s.tidyArray(value, name)
	}
	return nil, invalid("%s must be of type %s, not %s. Correct it and call again.", name, s.Type, show(value))
}

func show(value any) string {
	text, _ := json.Marshal(value) // It came from JSON.
	return quote.Cut(string(text), 60)
}

func (s *schema) tidyString(value any, name string) (any, error) {
	var text string
	switch typed := value.(type) {
	case string:
		text = typed
	case float64:
		text = strconv.FormatFloat(typed, 'f', -1, 64)
	case bool:
		text = strconv.FormatBool(typed)
	case []any:
		if !s.keepEmpty {
			return nil, invalid("%s must be a string, not a list. Correct it and call again.", name)
		}
		encoded, _ := json.Marshal(typed) // Several options, or several keys.
		text = string(encoded)
	default:
		return nil, invalid("%s must be a string, not %s. Correct it and call again.", name, show(value))
	}
	if s.words && quote.Length(text) > maxWords {
		return nil, invalid("%s has %d characters, and a search takes at most %d. Give a part of it.", name, quote.Length(text), maxWords)
	}
	if s.Enum == nil {
		return text, nil
	}
	if choice, ok := s.aliases[strings.ToLower(strings.TrimSpace(text))]; ok {
		return choice, nil
	}
	return nil, invalid("%s cannot be %s. Use one of: %s.", name, show(text), strings.Join(s.Enum, ", "))
}

func (s *schema) tidyArray(value any, name string) (any, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var kept []any
	for i, item := range items {
		tidy, err := s.Items.tidy(item, fmt.Sprintf("%s[%d]", name, i))
		if err != nil {
			return nil, err
		}
		if tidy != nil {
			kept = append(kept, tidy)
		}
	}
	if kept == nil {
		return nil, nil
	}
	return kept, nil
}

func (s *schema) tidyObject(fields map[string]any, name string) (any, error) {
	if s.Properties == nil {
		return fields, nil
	}
	tidy := map[string]any{}
	for field, value := range fields {
		property := s.Properties[field]
		if property == nil && (value == nil || value == "") {
			continue
		}
		if property == nil {
			return nil, invalid("%s has no field %s. Its fields are: %s.", name, show(field), strings.Join(s.order, ", "))
		}
		kept, err := property.tidy(value, field)
		if err != nil {
			return nil, err
		}
		if kept != nil {
			tidy[field] = kept
		}
	}
	if missing := slices.IndexFunc(s.Required, func(field string) bool { return tidy[field] == nil }); missing >= 0 {
		return nil, invalid("%s needs %s. Add it and call again.", name, s.Required[missing])
	}
	return tidy, nil
}
