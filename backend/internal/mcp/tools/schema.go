package tools

import (
	"reflect"
	"strings"
)

// schema is the part of JSON Schema that every MCP host accepts.
type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`

	order []string
	// keepEmpty is set where "" is a value and not a way to leave the field out.
	keepEmpty bool
	// takesJSON is set for text that may also come as the object or list that it encodes.
	takesJSON bool
	// words is set for text that is searched for, which has a limit.
	words bool
	// aliases maps other spellings to the enum's values.
	aliases map[string]string
}

// schemaOf reads a struct's tags: json, doc, enum (comma-separated values, each with any aliases after "|"), and is
// ("required", "mayBeEmpty", "mayBeJSON" or "words").
func schemaOf(t reflect.Type) *schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.String:
		return &schema{Type: "string"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.Float64:
		return &schema{Type: "number"}
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Map:
		return &schema{Type: "object"}
	default:
	}
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, field := range reflect.VisibleFields(t) {
		name := field.Tag.Get("json")
		if field.Anonymous {
			continue
		}
		property := schemaOf(field.Type)
		property.Description, property.keepEmpty = field.Tag.Get("doc"), field.Tag.Get("is") == "mayBeEmpty"
		property.words, property.takesJSON = field.Tag.Get("is") == "words", field.Tag.Get("is") == "mayBeJSON"
		property.setEnum(field.Tag.Get("enum"))
		if field.Tag.Get("is") == "required" {
			object.Required = append(object.Required, name)
		}
		object.Properties[name], object.order = property, append(object.order, name)
	}
	return object
}

func (s *schema) setEnum(tag string) {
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

// withoutRepeats copies a schema, except for the descriptions that an earlier tool has given for
// parameters of the same name.
func (s *schema) withoutRepeats(name string, explained map[[2]string]bool) *schema {
	short := *s
	if said := [2]string{name, s.Description}; explained[said] {
		short.Description = ""
	} else {
		explained[said] = true
	}
	if s.Items != nil {
		short.Items = s.Items.withoutRepeats("", explained)
	}
	if s.Properties != nil {
		short.Properties = map[string]*schema{}
		for name, property := range s.Properties {
			short.Properties[name] = property.withoutRepeats(name, explained)
		}
	}
	return &short
}
