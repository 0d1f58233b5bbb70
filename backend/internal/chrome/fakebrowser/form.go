package fakebrowser

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// widget is one element of the form. Its node is its place in controls, and it is drawn at ten times that y.
type widget struct{ role, name, kind string }

const root = 1

var controls = []widget{
	root: {role: "generic"},
	{"button", "Pay", "none"}, {"textbox", "Name", "text"}, {"checkbox", "Gift", "check"}, {"combobox", "Size", "select"},
	{"combobox", "Town", "none"}, {"option", "Marby", "none"}, {"button", "More", "none"}, {"slider", "Volume", "slider"},
	{"textbox", "Day", "picker"}, {"button", "Receipt", "file"}, {"button", "Attach", "none"}, {"button", "Bin", "none"},
}

func nodeNamed(name string) int {
	return slices.IndexFunc(controls, func(c widget) bool { return c.name == name })
}

// form is the controls' values. Its zero value is the form as it loads.
type form struct {
	values           [16]string
	on               [16]bool
	focused, pressed int
	guarded          int
	selectedAll      bool
}

// SetValue changes a field, as the page's own script might.
func (t *Tab) SetValue(name, value string) {
	t.locked(func() { t.form.values[nodeNamed(name)] = value })
}

// ResetForm puts the form back as it loaded, within the same document.
func (t *Tab) ResetForm() { t.locked(func() { t.form = form{} }) }

// Value returns a field's value.
func (t *Tab) Value(name string) (value string) {
	t.locked(func() { value = t.form.values[nodeNamed(name)] })
	return value
}

func (t *Tab) input(c Command) {
	f, p := &t.form, c.params
	switch c.Method {
	case "Input.dispatchMouseEvent":
		t.mouse(p, int(p.Y)/10)
	case "Input.insertText":
		t.see("text", controls[f.focused].name, p.Text)
		f.enter(p.Text)
	case "Input.dispatchKeyEvent":
		if p.Type == "keyUp" || p.Key == "Unidentified" {
			return
		}
		t.see("key", p.Key)
		if level, _ := strconv.Atoi(f.values[f.focused]); p.Key == "ArrowRight" {
			f.values[f.focused] = strconv.Itoa(level + 1)
		} else if p.Text != "" || p.Key == "Backspace" {
			f.enter(p.Text)
		}
	case "DOM.setFileInputFiles":
		t.see("files", filepath.Base(p.Files[0]))
		f.values[p.Node] = filepath.Base(p.Files[0])
	}
}

func (f *form) enter(text string) {
	if f.selectedAll {
		f.values[f.focused], f.selectedAll = "", false
	}
	f.values[f.focused] += text
}

func (t *Tab) mouse(p params, node int) {
	f, name := &t.form, controls[node].name
	report := func(press string) {
		if f.guarded != 0 {
			t.send(`{"press":"` + press + `"}`)
		}
	}
	switch {
	case p.Type == "mouseMoved" && f.guarded == 0 && f.pressed == 0:
		t.see("hover", name)
	case p.Type == "mousePressed":
		f.pressed = node
		t.see("press", name)
		report("hit")
	case p.Type == "mouseReleased" && f.pressed != node:
		f.pressed = 0
		t.see("drop", name)
	case p.Type == "mouseReleased":
		f.pressed, f.on[node] = 0, !f.on[node]
		report("released")
		t.see("click", name)
		if name == "Attach" {
			t.emit("Page.fileChooserOpened", object{"frameId": t.Target, "backendNodeId": nodeNamed("Receipt")})
		}
	}
}

// engine answers as frontend/page/engine would. An export that it does not know answers null.
func (t *Tab) engine(function string, c Command) any {
	f, nodes, node := &t.form, c.nodes(), 0
	if len(nodes) > 0 {
		node = nodes[0]
	}
	switch function {
	case "stateOf":
		return object{"connected": true, "visible": true}
	case "aim":
		return object{"point": object{"x": 5, "y": node*10 + 5}}
	case "boundsOf":
		return []object{{"x": 0, "y": node * 10, "width": 10, "height": 10}}
	case "controlAt":
		var point struct {
			Y float64 `json:"y"`
		}
		c.decode(1, &point)
		return int(point.Y) / 10
	case "approach":
		f.guarded = node
	case "arm":
		return "ready"
	case "disarm":
		f.guarded = 0
	case "faceOf":
		return node
	case "rootElement":
		return root
	case "isInSight", "nextChange":
		return true
	case "hasEntries":
		return f.values != form{}.values
	case "changing":
		return object{"drawing": true}
	case "focused":
		return f.focused
	case "focus":
		f.focused, f.selectedAll = node, c.text(2) == "all"
		t.see("focus", controls[node].name)
		return true
	case "field":
		return object{
			"node": node, "kind": controls[node].kind, "value": f.values[node], "multiline": true,
			"focused": f.focused == node, "connected": true,
		}
	case "isOn":
		return f.on[node]
	case "pick":
		f.values[node] = c.text(2)
		t.see("pick", f.values[node])
		return f.values[node]
	case "choose":
		var wanted []string
		c.decode(2, &wanted)
		f.values[node] = wanted[0]
		t.see("choose", wanted[0])
		return object{"labels": wanted}
	case "selectText":
		t.see("select", c.text(2))
		return c.text(2)
	case "findOption":
		return object{"options": []int{nodeNamed(c.text(2))}, "exact": true}
	case "receivedFiles":
		return []string{f.values[node]}
	case "followScroll":
		var from struct {
			Y int `json:"y"`
		}
		if c.decode(1, &from); from.Y != 0 {
			t.see("scroll", from.Y)
		}
	case "scrollBy":
		t.see("scroll")
		return object{"scrollable": true, "moved": true, "position": "scroll=100/900"}
	case "candidates":
		var wanted struct {
			Name string `json:"name"`
		}
		c.decode(1, &wanted)
		found := []object{}
		if node := nodeNamed(wanted.Name); node > root {
			found = append(found, object{"node": node, "visible": true})
		}
		return object{"complete": true, "candidates": found}
	case "matching":
		var asked struct {
			Steps []string `json:"steps"`
		}
		c.decode(1, &asked)
		node := slices.IndexFunc(controls, func(c widget) bool { return strings.Contains(asked.Steps[0], `"text":"`+c.name+`"`) })
		if node <= root {
			return object{"counts": []int{0, 0}}
		}
		return object{"counts": []int{1, 1}, "nodes": []int{node}, "values": []string{strconv.Quote(f.values[node])}}
	case "looksOf":
		return object{"role": controls[node].role, "name": controls[node].name, "twins": []int{node}}
	case "surroundings":
		return object{"around": []object{{}}} // No two controls have the same name.
	case "resolveControl":
		return node
	case "domSemantics":
		var described []object
		for _, node := range nodes {
			described = append(described, f.describe(node))
		}
		if len(described) == 0 {
			described = append(described, f.describe(root))
		}
		return described
	}
	return nil
}

func (f *form) describe(node int) object {
	c, properties, children := controls[node], object{}, []int{}
	switch {
	case node == root:
		for child := root + 1; child < len(controls); child++ {
			children = append(children, child)
		}
		return object{"node": root, "role": c.role, "children": children}
	case c.name == "More" || c.name == "Town":
		properties["expanded"] = fmt.Sprint(f.on[node])
	case c.kind == "check":
		properties["checked"] = fmt.Sprint(f.on[node])
	}
	return object{"node": node, "parent": root, "role": c.role, "name": c.name, "value": f.values[node], "properties": properties}
}
