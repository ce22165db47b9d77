package app_test

import (
	"context"
	"testing"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

type panickingResult struct{}

func (panickingResult) Text() string { panic("no words") }

func TestAPanicInRenderingFailsOnlyItsCall(t *testing.T) {
	wired, err := app.New(store.Home(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer wired.Close()
	run := func(context.Context, *command.Call, command.None) (panickingResult, error) {
		return panickingResult{}, nil
	}
	if err := wired.Registry().Add(command.Define(command.Spec{Name: "broken"}, run)); err != nil {
		t.Fatal(err)
	}
	connection, err := wired.Connect(command.Client{Front: command.CLI, Person: true})
	if err != nil {
		t.Fatal(err)
	}
	if reply := connection.Call(t.Context(), command.Request{Name: "broken"}); reply.Err == nil || reply.Err.Code != errcode.Internal {
		t.Errorf("the reply is %+v", reply)
	}
}
