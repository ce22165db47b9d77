package httpd_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestACommandIsReachedByItsNameItsToolAndItsRoute(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, request := range [][2]string{
		{"POST /api/commands/shop/order", `{"id":7,"tags":["a","b"],"brief":true}`},
		{"POST /api/commands/lab_order", "\ufeff{\r\n\"id\":\"7\",\"tags\":[\"a\",\"b\"],\"brief\":true}\r\n"},
		{"POST /api/commands/shop%20order?id=7", `{"tags":["a","b"],"brief":true}`},
		{"GET /api/shop/orders/7?tags=a&tags=b&brief=true", ""},
	} {
		testkit.Contains(t, l.Expect(200, request[0], request[1]).Body,
			`{"success":true,"data":{"id":7,"tags":["a","b"],"brief":true,`, `"duration":`)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, c := range []struct {
		status            int
		route, body, want string
	}{
		{400, "POST /api/commands/lab_order", `{"id":`, "the body is not JSON"},
		{400, "POST /api/commands/lab_order", `[7]`, "must be a JSON object"},
		{400, "POST /api/commands/lab_order", "{\"tags\":\"caf\xe9\"}", "not UTF-8"},
		{400, "POST /api/commands/lab_order", ``, "id is required"},
		{400, "GET /api/shop/orders/seven", ``, "expected a number"},
		{400, "GET /api/shop/orders/7?tag=a", ``, `did you mean "tags"`},
		{400, "GET /api/shop/orders/7?tags=%zz", ``, "query string is malformed"},
		{400, "POST /api/commands/lab_order?id=1", `{"id":2}`, "both in the URL and in the body"},
		{404, "POST /api/commands/whoam", ``, `did you mean "whoami"`},
		{404, "GET /", ``, "/api/openapi.json"},
		{405, "GET /api/commands/whoami", ``, "takes POST"},
		{403, "DELETE /api/other/all", ``, "needs the other toolset"},
		{403, "POST /api/commands/config/set", `{"key":"tools","value":"all"}`, "only a person"},
		{403, "POST /api/commands/install", `{"client":"cursor","dry_run":true}`, "only a person"},
	} {
		testkit.Contains(t, fmt.Sprint(l.Expect(c.status, c.route, c.body).JSON["message"]), c.want)
	}
}

func TestEachCodeHasItsStatus(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for status, codes := range map[int]string{
		400: "INVALID_ARGUMENT", 403: "SECURITY_DENY AUTH_REQUIRED VERIFICATION_REQUIRED", 404: "NOT_FOUND SELECTOR_NOT_FOUND",
		409: "AMBIGUOUS STALE_REF NOT_ACTIONABLE DIALOG_OPEN CANCELLED", 422: "SCRIPT_ERROR", 429: "RATE_LIMITED",
		500: "INTERNAL OUTCOME_UNKNOWN SSH_SESSION_ERROR", 501: "UNSUPPORTED", 503: "BUSY", 504: "TIMEOUT",
		502: "NETWORK BROWSER_CRASHED PLATFORM_ERROR SSH_CONNECT_ERROR SSH_AUTH_ERROR SSH_HOSTKEY_ERROR",
	} {
		for code := range strings.FieldsSeq(codes) {
			testkit.Contains(t, l.Expect(status, "POST /api/commands/fail?code="+code, "").Body,
				`{"success":false,"data":null,"tool":"fail","error":"`+code+`","message":"as asked","stdout":"so far"`)
		}
	}
}

func TestRESTCallsShareASessionByID(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	whoami := func(headers ...string) any {
		return l.Expect(200, "POST /api/commands/whoami", "", headers...).JSON["data"]
	}
	plain, ann := whoami(), whoami("Deckhand-Session: ann")
	if whoami() != plain || whoami("Deckhand-Session: ann") != ann || ann == plain || whoami("Deckhand-Session: bob") == ann {
		t.Error("sessions do not follow their ids")
	}
	l.Expect(400, "POST /api/commands/whoami", "", "Deckhand-Session: ")
	l.Expect(204, "DELETE /api/sessions/ann", "")
	l.Expect(404, "DELETE /api/sessions/ann", "")
	if whoami("Deckhand-Session: ann") == ann {
		t.Error("an ended session came back")
	}
}

func TestTheOpenAPIDocumentDescribesWhatIsGranted(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	response := l.Expect(200, "GET /api/openapi.json", "")
	testkit.Contains(t, response.Body, `"/api/commands/shop/order":{"post"`,
		`{"in":"path","name":"id","required":true,"schema":{"type":"integer","minimum":1}}`, `{"in":"query","name":"tags"`)
	testkit.Lacks(t, response.Body, "forbidden", "/api/other", "config", "ssh")

	var document struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct {
				Content map[string]struct{ Schema jsonschema.Schema }
			}
		}
	}
	if err := json.Unmarshal([]byte(response.Body), &document); err != nil {
		t.Fatal(err)
	}
	data := document.Paths["/api/shop/orders/{id}"]["get"].Responses["200"].Content["application/json"].Schema.Properties["data"]
	schema, err := data.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(l.Expect(200, "GET /api/shop/orders/7", "").JSON["data"]); err != nil {
		t.Errorf("a real result does not fit its schema: %v", err)
	}
	if schema.Validate(map[string]any{"id": "seven"}) == nil {
		t.Error("the schema lets anything pass")
	}
}
