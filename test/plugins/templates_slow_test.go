//go:build slow

package plugins_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestLoginTemplate(t *testing.T) {
	site := testkit.Page(t, "")
	site.HandleFunc("/club", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if cookie, err := r.Cookie("member"); err == nil {
			fmt.Fprint(w, "Welcome, ", cookie.Value)
		} else if r.PostFormValue("password") == "open sesame" {
			http.SetCookie(w, &http.Cookie{Name: "member", Value: r.PostFormValue("name")})
			http.Redirect(w, r, "/club", http.StatusSeeOther)
		} else {
			fmt.Fprint(w, `<form method=post><input name=name><input name=password type=password><button>Enter</button></form>`)
		}
	})
	user := created(t, "login", "--url", site.URL+"/club")
	agent := user.Agent("--tools", "shop")
	testkit.Contains(t, agent.Fails("AUTH_REQUIRED", "shop_read", nil), "sign in with shop_login")
	fails(user, line("shop", "login", "ann", "--password", "wrong"), "AUTH_REQUIRED", "still not signed in")
	user.Run("secret", "set", "shop", "--domain", "127.0.0.1", "--value", "open sesame")
	agent.Call("shop_login", testkit.Args{"username": "ann"})
	user.Run("daemon", "stop")
	testkit.Contains(t, user.Run("shop", "read"), "Welcome, ann")
	testkit.Contains(t, user.Run("shop", "check", "--profile", "work"), `"loggedIn": false`)
	testkit.Lacks(t, user.Run("--session", "shop", "goto", site.URL+"/club"), "Welcome")
	user.Run("shop", "logout")
	testkit.Contains(t, agent.Call("shop_check", nil), `"loggedIn":false`)
	audit, _ := os.ReadFile(filepath.Join(user.Home, "audit.jsonl"))
	testkit.Lacks(t, string(audit), "open sesame", `"wrong"`)
}
