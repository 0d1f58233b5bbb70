package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"pillion/backend/internal/base/fault"
)

var errTooLarge = fault.Invalid(
	"the request is over the limit of %d MB. Send less at a time, or upload the content as a file.", MaxMessage>>20)

// Op is one request that a command makes of the running Pillion. One value
// serves both ends, so they agree on its path, key and types.
type Op[In, Out any] struct {
	Name   string
	Access Access
}

// None is the input or output of an Op that has none.
type None struct{}

func (op Op[In, Out]) path() string { return "/api/" + op.Name }

// Handle answers the op on s. The context ends when the client hangs up.
func (op Op[In, Out]) Handle(s *Server, answer func(context.Context, In) (Out, error)) {
	op.route(s, func(w http.ResponseWriter, r *http.Request, in In) {
		switch out, err := answer(r.Context(), in); {
		case errors.Is(err, ErrCutOff):
			panic(http.ErrAbortHandler) // This hangs up, which tells the client the same.
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			writeJSON(w, out)
		}
	})
}

func (op Op[In, Out]) route(s *Server, serve func(http.ResponseWriter, *http.Request, In)) {
	s.routes.Handle("POST "+op.path(), s.guard(op.Access, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in In
		if readJSON(w, r, MaxMessage, &in) {
			serve(w, r, in)
		}
	})))
}

// Do sends the op and waits for its answer.
func (op Op[In, Out]) Do(ctx context.Context, c *Client, in In) (out Out, err error) {
	body, err := c.post(ctx, op.path(), op.Access, in)
	if err != nil {
		return out, err
	}
	defer body.Close()
	text, err := io.ReadAll(body)
	if err != nil {
		return out, sendError(ctx, err)
	}
	err = json.Unmarshal(text, &out)
	return out, err
}

// readJSON reads the body to its end, after which net/http notices a client that hangs up.
func readJSON(w http.ResponseWriter, r *http.Request, limit int64, into any) bool {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		http.Error(w, fmt.Sprintf("The request is over the limit of %d bytes.", limit), http.StatusRequestEntityTooLarge)
		return false
	}
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		http.Error(w, "The request is not the expected JSON: "+err.Error(), http.StatusBadRequest)
	}
	return err == nil
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It fails only when the client has gone.
}
