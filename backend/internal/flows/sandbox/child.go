package sandbox

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

const childArgument = "--script-engine"

// The child starts here, so that any program that runs Pillion can be one, and does not run its own main.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		c := &child{in: bufio.NewReader(os.Stdin), vm: goja.New()}
		c.fail(c.run())
	}
}

type child struct {
	in      *bufio.Reader
	vm      *goja.Runtime
	overrun *time.Timer
	writing sync.Mutex
}

// noFiles stops the parser from reading the file that a sourceMappingURL comment names.
var noFiles = parser.WithDisableSourceMaps

// run only returns for a failure that the API cannot report itself.
func (c *child) run() error {
	var script Script
	if err := json.Unmarshal(c.receive(), &script); err != nil {
		return err
	}
	debug.SetMaxStack(memoryLimit / 2)
	debug.SetMemoryLimit(memoryLimit * 3 / 4)
	go c.watchMemory()
	c.overrun = time.AfterFunc(computeLimit, func() { c.vm.Interrupt(tooSlow) })
	c.vm.SetParserOptions(noFiles)
	c.vm.SetMaxCallStackSize(depthLimit)
	var unhandled []*goja.Promise
	c.vm.SetPromiseRejectionTracker(func(promise *goja.Promise, what goja.PromiseRejectionOperation) {
		if what == goja.PromiseRejectionReject {
			unhandled = append(unhandled, promise)
		} else if at := slices.Index(unhandled, promise); at >= 0 {
			unhandled = slices.Delete(unhandled, at, at+1)
		}
	})
	turn, err := c.start(script)
	for err == nil {
		var reasons []goja.Value
		if len(unhandled) > 0 {
			reasons = append(reasons, unhandled[0].Result())
		}
		_, err = turn(goja.Undefined(), reasons...)
	}
	return err
}

func (c *child) start(script Script) (turn goja.Callable, err error) {
	tree, err := goja.Parse("script", asFunction(script.Code), noFiles)
	if err != nil {
		return nil, err
	}
	program, err := goja.CompileAST(tree, false)
	if err != nil {
		return nil, err
	}
	api, err := c.vm.RunScript("api", script.API)
	if err != nil {
		return nil, err
	}
	body, err := c.vm.RunProgram(program)
	if err != nil {
		return nil, err
	}
	start, _ := goja.AssertFunction(api)
	started, err := start(goja.Undefined(), c.vm.ToValue(c.exchange), c.vm.ToValue(script.Input), body)
	turn, _ = goja.AssertFunction(started)
	return turn, err
}

// asFunction keeps the code's line numbers. Code that is one function is meant to be called, and would do nothing as a body.
func asFunction(code string) string {
	alone := "(" + strings.TrimRight(code, "; \t\r\n") + "\n)"
	if tree, err := goja.Parse("script", alone, noFiles); err == nil && len(tree.Body) == 1 {
		if statement, ok := tree.Body[0].(*ast.ExpressionStatement); ok {
			switch statement.Expression.(type) {
			case *ast.ArrowFunctionLiteral, *ast.FunctionLiteral:
				return alone
			}
		}
	}
	return "(async function () {" + code + "\n})"
}

func (c *child) exchange(request string) string {
	c.overrun.Stop()
	defer c.overrun.Reset(computeLimit)
	c.send(request)
	return string(c.receive())
}

func (c *child) send(line string) {
	c.writing.Lock()
	defer c.writing.Unlock()
	fmt.Println(line)
}

func (c *child) receive() []byte {
	line, err := c.in.ReadBytes('\n')
	if err != nil {
		os.Exit(0) // Pillion has gone.
	}
	return line
}

func (c *child) watchMemory() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	over := func() bool {
		metrics.Read(heap)
		return heap[0].Value.Uint64() > memoryLimit
	}
	for range time.Tick(10 * time.Millisecond) {
		if !over() {
			continue
		}
		if runtime.GC(); over() {
			c.fail(fmt.Errorf("The script used over %d MB of memory, which is the limit. Keep less.", memoryLimit>>20))
		}
	}
}

var (
	scriptLine = regexp.MustCompile(`\bscript:(?: Line )?(\d+)`)
	place      = regexp.MustCompile(`script: Line \d+:\d+ | at script:\d+:\d+| \(and \d+ more errors\)`)
)

// fail sends the request that the API ends a failed script with.
func (c *child) fail(err error) {
	message, trace := place.ReplaceAllString(err.Error(), ""), err.Error()
	if stopped, ok := errors.AsType[*goja.InterruptedError](err); ok {
		message, trace = tooSlow, stopped.String()
	} else if deep, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		message = fmt.Sprintf("The script's calls are nested over %d deep, which is the limit. Use a loop.", depthLimit)
		trace = deep.String()
	}
	line := 0
	if found := scriptLine.FindStringSubmatch(trace); found != nil {
		line, _ = strconv.Atoi(found[1])
	}
	request, _ := json.Marshal(map[string]any{ // It is plain data.
		"do": "end", "line": line, "args": map[string]any{"failure": map[string]any{"message": message}},
	})
	c.send(string(request))
	os.Exit(1)
}
