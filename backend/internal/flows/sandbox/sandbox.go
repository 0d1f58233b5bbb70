// Package sandbox runs a script in a JavaScript engine that has no files, network or environment. The engine cannot limit
// its own memory, so it runs in a child process of this program, and talks to its parent in lines of JSON.
package sandbox

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"pillion/backend/internal/base/fault"
)

const (
	// computeLimit is how long a script may run between two requests. An engine that overruns it by grace is killed.
	computeLimit = 5 * time.Second
	grace        = 3 * time.Second
	memoryLimit  = 256 << 20
	depthLimit   = 2000
	requestLimit = 8 << 20
)

// Script is what the child is given.
type Script struct {
	// API is an expression whose default export starts the script; see frontend/script/index.ts.
	API   string
	Input string
	Code  string
}

// Process is a running script.
type Process struct {
	command  *exec.Cmd
	requests *bufio.Scanner
	answers  *json.Encoder
}

// Start runs a script until ctx ends. The caller must call Close.
func Start(ctx context.Context, script Script) (*Process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, program, childArgument)
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := cmp.Or(inErr, outErr, command.Start()); err != nil {
		return nil, fault.New(fault.ScriptError, "The script's engine did not start (%w). Restart Pillion.", err)
	}
	p := &Process{command: command, requests: bufio.NewScanner(out), answers: json.NewEncoder(in)}
	p.requests.Buffer(nil, requestLimit)
	p.Answer(script)
	return p, nil
}

// Next waits for the script's next request.
func (p *Process) Next(request any) error {
	overrun := time.AfterFunc(computeLimit+grace, func() { _ = p.command.Process.Kill() })
	got := p.requests.Scan()
	switch inTime := overrun.Stop(); {
	case got:
		if err := json.Unmarshal(p.requests.Bytes(), request); err != nil {
			return fault.New(fault.ScriptError, "The script passed a value of the wrong type: %w.", err)
		}
		return nil
	case !inTime:
		return fault.New(fault.ScriptError, "%s", tooSlow)
	case errors.Is(p.requests.Err(), bufio.ErrTooLong):
		return fault.New(fault.ScriptError, "The script passed on a value of over %d MB. Return or log less.", requestLimit>>20)
	}
	return fault.New(fault.ScriptError, "The script's engine crashed, as it does on data that is too large or nested too deeply.")
}

// Answer answers the last request. If the child has gone, Next says so.
func (p *Process) Answer(response any) { _ = p.answers.Encode(response) }

// Close ends the child.
func (p *Process) Close() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait() // It was killed.
}

var tooSlow = fmt.Sprintf("The script computed for %s without a step, which is the limit. "+
	"Look for an endless loop; to wait, use waitFor.", computeLimit)
