package flow

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pillion/backend/internal/base/pattern"
)

// literal encodes a value as a JavaScript literal, escaped so that no text can end it early.
func literal(value any) string {
	text, _ := json.Marshal(value, jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true)) // It is plain data.
	return string(text)
}

// code is the expression for a template. Wrap names the function that a value goes through.
func code(template, wrap string) string {
	var parts []string
	add := func(text string) string {
		if text != "" {
			parts = append(parts, literal(text))
		}
		return ""
	}
	pattern.Rewrite(template, add, func(token, _ string) string {
		name, isParam := pattern.ParamOf(token)
		if !isParam {
			return add(pattern.Plain(token))
		}
		if value := "params[" + literal(name) + "]"; wrap == "" || len(parts) == 0 && wrap == "encodeURIComponent" {
			parts = append(parts, value)
		} else {
			parts = append(parts, wrap+"("+value+")")
		}
		return ""
	})
	if parts == nil {
		return `""`
	}
	return strings.Join(parts, " + ")
}

// regExp is a regular expression for a template, between two pieces of one.
func regExp(before, template, after, anything string) string {
	source := pattern.Rewrite(template, func(text string) string {
		return pattern.Literal(regexp.QuoteMeta(text))
	}, func(token, _ string) string {
		if _, isParam := pattern.ParamOf(token); isParam {
			return token
		} else if token == pattern.Braces {
			return `\{\{`
		}
		return anything
	})
	return fmt.Sprintf(`new RegExp(%s, "i")`, code(before+source+after, "escaped"))
}

func words(template string) string {
	if strings.Contains(template, pattern.Any) || strings.Contains(template, pattern.AnyID) {
		return regExp(`^\s*`, template, `\s*$`, ".*")
	}
	return code(template, "")
}

// addressCode matches an address as a replay does, apart from its query and ids.
func addressCode(template string) string {
	route := strings.Replace(strings.ReplaceAll(template, pattern.AnyID, pattern.Any), "#", pattern.Any+"#", 1)
	return regExp("^", route, `/?([?#].*)?$`, "[^/]*")
}

func listCode(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

var notEnvironment = regexp.MustCompile(`[^\pL\pN]+`)

// variable is the name of the environment variable for a parameter or a secret.
func variable(name string) string {
	return literal("FLOW_" + strings.ToUpper(notEnvironment.ReplaceAllString(name, "_")))
}
