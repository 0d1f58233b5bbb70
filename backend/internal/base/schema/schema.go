// Package schema describes the arguments of a step to a model, and reads them as models and people write them.
package schema

import (
	"reflect"
	"strings"
)

// Schema is the part of JSON Schema that every MCP host accepts.
type Schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`

	// Order lists the properties as they were declared.
	Order []string `json:"-"`
	// keepEmpty is set where "" is a value and not a way to leave the field out.
	keepEmpty bool
	// takesJSON is set for text that may also come as the object or list that it encodes.
	takesJSON bool
	// words is set for text that is searched for, which has a limit.
	words bool
	// aliases maps other spellings to the enum's values.
	aliases map[string]string
}

// Of reads a struct's tags: json, doc, enum (comma-separated values, each with any aliases after "|"), and is
// ("required", "mayBeEmpty", "mayBeJSON" or "words"). A string type with a Choices method gives its own enum.
func Of(t reflect.Type) *Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return Of(t.Elem())
	case reflect.String:
		text := &Schema{Type: "string"}
		if enum, ok := reflect.TypeAssert[interface{ Choices() []string }](reflect.Zero(t)); ok {
			text.setEnum(strings.Join(enum.Choices(), ","))
		}
		return text
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Int:
		return &Schema{Type: "integer"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice:
		return &Schema{Type: "array", Items: Of(t.Elem())}
	case reflect.Map:
		return &Schema{Type: "object"}
	default:
	}
	object := &Schema{Type: "object", Properties: map[string]*Schema{}}
	for _, field := range reflect.VisibleFields(t) {
		name := field.Tag.Get("json")
		if field.Anonymous {
			continue
		}
		property := Of(field.Type)
		property.Description, property.keepEmpty = field.Tag.Get("doc"), field.Tag.Get("is") == "mayBeEmpty"
		property.words, property.takesJSON = field.Tag.Get("is") == "words", field.Tag.Get("is") == "mayBeJSON"
		property.setEnum(field.Tag.Get("enum"))
		if field.Tag.Get("is") == "required" {
			object.Required = append(object.Required, name)
		}
		object.Properties[name], object.Order = property, append(object.Order, name)
	}
	return object
}

func (s *Schema) setEnum(tag string) {
	if tag == "" {
		return
	}
	s.aliases = map[string]string{}
	for choice := range strings.SplitSeq(tag, ",") {
		spellings := strings.Split(choice, "|")
		if spellings[0] != "" {
			s.Enum = append(s.Enum, spellings[0])
		}
		for _, spelling := range spellings {
			s.aliases[strings.ToLower(spelling)] = spellings[0]
		}
	}
}

// WithoutRepeats copies a schema, except for the descriptions that an earlier tool has given for
// parameters of the same name.
func (s *Schema) WithoutRepeats(name string, explained map[[2]string]bool) *Schema {
	short := *s
	if said := [2]string{name, s.Description}; explained[said] {
		short.Description = ""
	} else {
		explained[said] = true
	}
	if s.Items != nil {
		short.Items = s.Items.WithoutRepeats("", explained)
	}
	if s.Properties != nil {
		short.Properties = map[string]*Schema{}
		for name, property := range s.Properties {
			short.Properties[name] = property.WithoutRepeats(name, explained)
		}
	}
	return &short
}
