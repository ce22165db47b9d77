package redact_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestKnownValuesInEveryForm(t *testing.T) {
	var redactor redact.Redactor
	redactor.Add(`a "b" & c!`)
	for _, form := range []string{
		`a "b" & c!`, `a \"b\" & c!`, `a "b" &amp; c!`, "a &quot;b&quot; &amp; c!", "a+%22b%22+%26+c%21", "a%20%22b%22%20%26%20c!",
		"YSAiYiIgJiBjIQ",
	} {
		if got := redactor.Text("<" + form + ">"); got != "<***>" {
			t.Errorf("%s became %s", form, got)
		}
		nested, _ := json.Marshal([]string{form})
		if got := string(redactor.JSON(nested)); got != `["***"]` {
			t.Errorf("%s became %s", nested, got)
		}
	}
}

func TestCredentialsAtAnyDepth(t *testing.T) {
	logged := fmt.Sprint(new(redact.Redactor).Value("", map[string]any{
		"url":   "https://ann:made-up@shop.test/a?page=2&access_token=made-up",
		"steps": []any{map[string]any{"headers": map[string]string{"Cookie": "made-up", "Accept": "text/html"}, "apiKey": "made-up"}},
	}))
	testkit.Lacks(t, logged, "made-up")
	testkit.Contains(t, logged, "shop.test/a?page=2", "text/html")
}

func TestContentLosesOnlyItsCredentials(t *testing.T) {
	for given, want := range map[string]string{
		`{user: "ann", password: "made \"up\"", apiKey: 'made-up'}`:      `{user: "ann", password: "***", apiKey: '***'}`,
		`{"n":1,"token":"made-up and cut sh`:                             `{"n":1,"token":"***`,
		`{"id":12345678901234567890,"token":1}`:                          `{"id":12345678901234567890,"token":"***"}`,
		"form-data; name=\"user[password]\"\r\n\r\nmade-up\r\n--":        "form-data; name=\"user[password]\"\r\n\r\n***\r\n--",
		`<input value=made-up type=password><input name=a value="kept">`: `<input value=*** type=password><input name=a value="kept">`,
		"Basic information: Basic YW5uOm1hZGUtdXA=":                      "Basic information: Basic ***",
		"/status?code=404&code=made-up":                                  "/status?code=404&code=***",
	} {
		if got := redact.Body(given); got != want {
			t.Errorf("%s became %s", given, got)
		}
	}
}
