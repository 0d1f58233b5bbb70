package schema

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
)

// maxWords keeps a search within the size limit of a regular expression.
const maxWords = 4000

func decode(data []byte, into any) error {
	return json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Read checks a call's arguments, and puts them into the struct that the schema is of.
func (s *Schema) Read(raw []byte, into any) error {
	var given any
	if len(raw) > 0 {
		if err := decode(raw, &given); err != nil {
			return fault.Invalid("The arguments are not JSON: %v. Send one object.", err)
		}
	}
	if given == nil {
		given = map[string]any{}
	}
	return s.read(given, "arguments", into)
}

// Fill is Read for members that are decoded already. Name is what an error calls them.
func Fill(into any, members map[string]any, name string) error {
	return Of(reflect.TypeOf(into)).read(members, name, into)
}

func (s *Schema) read(given any, name string, into any) error {
	tidy, err := s.tidy(given, name)
	if err != nil {
		return err
	}
	text, _ := json.Marshal(tidy, jsontext.AllowInvalidUTF8(true)) // It came from JSON.
	if err := decode(text, into); err != nil {
		return fault.Invalid("The arguments do not fit: %v. Correct them and call again.", err)
	}
	return nil
}

// Members is the reverse of Fill. It has the fields that are set: a pointer to false or to 0 is, and a plain zero is not.
func Members(from any) (members map[string]any) {
	text, _ := json.Marshal(from, json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true)) // It is plain data.
	_ = decode(text, &members)
	return members
}

// tidy returns nil for a placeholder value that means "unused".
func (s *Schema) tidy(value any, name string) (any, error) {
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
		if decode([]byte(text), &parsed) == nil || decode([]byte(strings.ToLower(text)), &parsed) == nil {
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
	return nil, fault.Invalid("%s must be of type %s, not %s. Correct it and call again.", name, s.Type, quote.Value(value))
}

func (s *Schema) tidyString(value any, name string) (any, error) {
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
			return nil, fault.Invalid("%s must be a string, not a list. Correct it and call again.", name)
		}
		encoded, _ := json.Marshal(typed) // Several options, or several keys.
		text = string(encoded)
	default:
		return nil, fault.Invalid("%s must be a string, not %s. Correct it and call again.", name, quote.Value(value))
	}
	if s.words && quote.Length(text) > maxWords {
		return nil, fault.Invalid("%s has %d characters, and a search takes at most %d. Give a part of it.",
			name, quote.Length(text), maxWords)
	}
	if s.Enum == nil {
		return text, nil
	}
	if choice, ok := s.aliases[strings.ToLower(strings.TrimSpace(text))]; ok {
		return choice, nil
	}
	return nil, fault.Invalid("%s cannot be %s. Use one of: %s.", name, quote.Value(text), strings.Join(s.Enum, ", "))
}

func (s *Schema) tidyArray(value any, name string) (any, error) {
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

func (s *Schema) tidyObject(fields map[string]any, name string) (any, error) {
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
			return nil, fault.Invalid("%s has no field %s. Its fields are: %s.",
				name, quote.Value(field), strings.Join(s.Order, ", "))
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
		return nil, fault.Invalid("%s needs %s. Add it and call again.", name, s.Required[missing])
	}
	return tidy, nil
}
