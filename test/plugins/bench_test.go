package plugins_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

// BenchmarkBuiltInBesidePlugins runs one command line in turn for a user with no plugin and for one with 50.
func BenchmarkBuiltInBesidePlugins(b *testing.B) {
	users := [2]*testkit.User{testkit.NewUser(b), testkit.NewUser(b)}
	for i := range 50 {
		name := fmt.Sprint("shop", i)
		users[1].Write("../.xbrowser/plugins/"+name+"/index.ts", greeter(name, "hi"))
	}
	for _, user := range users {
		user.Run("plugin", "list")
		user.Run("tabs")
	}
	var took [2]time.Duration
	for b.Loop() {
		for i, user := range users {
			began := time.Now()
			user.Run("tabs")
			took[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(took[1])/float64(took[0]), "with/without")
}

// BenchmarkCall is a plugin's tool that checks its parameters and uses no page, over MCP.
func BenchmarkCall(b *testing.B) {
	user := testkit.NewUser(b)
	install(user, "shop", "", "site.command('echo', { parameters: z.object({ word: z.string() }), handler: p => ok(p) })")
	agent := user.Agent("--tools", "shop")
	began := time.Now()
	agent.Call("shop_echo", testkit.Args{"word": "first"})
	first := time.Since(began)
	for b.Loop() {
		agent.Call("shop_echo", testkit.Args{"word": "again"})
	}
	b.ReportMetric(float64(first.Milliseconds()), "ms/first")
}
