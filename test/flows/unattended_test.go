package flows_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestATriggerNotifiesWhenItsRunsTakeATurn(t *testing.T) {
	user, d, hook := newUser(t), newDesk(t, `<p id=price>7</p>`), newShop(t)
	hook.HandleFunc("/hook", func(_ http.ResponseWriter, r *http.Request) {
		var event struct {
			Trigger, Run, Outcome, Change, Error string
			Outputs                              map[string]string
		}
		_ = json.NewDecoder(r.Body).Decode(&event)
		hook.note(fmt.Sprint(event.Trigger, " ", event.Outcome, " ", event.Change, " ", event.Outputs, event.Run != "", event.Error != ""))
	})
	d.record(user, "text '#price'")
	testkit.Contains(t, fails(t, user, "trigger", "add", "watch", "job", "--notify", "mail"), "notify must be")
	user.Run("trigger", "add", "watch", "job", "--notify", hook.URL+"/hook")
	for _, page := range []string{"<p id=price>7", "<p id=price>7", "<p id=price>8", "gone", "gone", "<p id=price>8"} {
		d.set(page, "")
		user.Try("trigger", "fire", "watch")
	}
	hook.expect(t, "watch succeeded outputs map[text:8] true false", "watch failed failing map[] true true",
		"watch succeeded recovered map[text:8] true false")
	testkit.Contains(t, user.Run("trigger", "list"), "its last run", "succeeded")
}

func TestATriggerThatCannotStartLeavesARun(t *testing.T) {
	user := newUser(t)
	user.Run("flow", "save", "job", "--yaml", `{version: 1, variables: {pin: {type: secret, default: "secret:shop"}}, steps: [title]}`)
	testkit.Contains(t, fails(t, user, "trigger", "add", "nightly", "job", "--every", "1s"), "the variable pin")
	user.Run("secret", "set", "shop", "made-up-word", "--domain", "localhost")
	user.Run("trigger", "add", "nightly", "job", "--every", "1s")
	user.Run("secret", "delete", "shop")
	testkit.Eventually(t, "the list shows the failure", func() bool {
		return strings.Contains(user.Run("trigger", "list"), "failed: the variable pin")
	})
	testkit.Contains(t, user.Run("flow", "runs"), "job failed (trigger nightly): the variable pin")
}

func TestCopiesOfAFlowAreRenewedAndRemoved(t *testing.T) {
	user := newUser(t)
	save := func(word string) string {
		return user.Run("flow", "save", "job", "--overwrite", "--yaml", "{version: 1, outputs: {word: "+word+"}, steps: [set: {a: b}]}")
	}
	save("old")
	user.Run("flow", "save", "outer", "--yaml", "{version: 1, steps: [flow: job]}")
	user.Run("trigger", "add", "daily", "job")
	user.Run("flow", "publish", "job")
	testkit.Contains(t, save("new"), "still run by the trigger daily, the published tool flow_job")
	testkit.Contains(t, user.Run("trigger", "list"), "its flow has changed")
	testkit.Contains(t, user.Run("trigger", "fire", "daily"), `"old"`, "its flow has changed")
	testkit.Contains(t, user.Agent("--tools", "flows").Call("flow_job", testkit.Args{}), `"old"`, "has changed since it was published")
	user.Run("trigger", "update", "daily")
	testkit.Contains(t, user.Run("trigger", "fire", "daily"), `"new"`)
	testkit.Lacks(t, user.Run("trigger", "list"), "has changed")

	testkit.Contains(t, fails(t, user, "flow", "delete", "job"), "the trigger daily, the published tool flow_job, the flow outer")
	testkit.Contains(t, user.Run("flow", "delete", "job", "--force"), "removed the trigger daily", "the flow outer cannot run")
	testkit.Contains(t, user.Run("trigger", "list"), "no trigger")
	testkit.Contains(t, fails(t, user, "flow", "unpublish", "job"), "NOT_FOUND")
}
