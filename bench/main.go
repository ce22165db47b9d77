// Bench measures deckhand beside three other browser tools, through MCP and on loopback. Run it with `make bench`.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/driver/browser"
)

func main() {
	rounds := flag.Int("rounds", 5, "how often each tool is started and measured")
	alone := flag.Bool("alone", false, "leave out the other tools")
	flag.Parse()
	if err := measure(*rounds, *alone); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measure(rounds int, alone bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	root, _ := os.Getwd() // without it, nothing is found below
	tools, err := findTools(root, alone)
	if err != nil {
		return err
	}
	site, all := newSite(), &results{samples: map[cell][]float64{}}
	defer site.Close()
	var failures []error
	for n := range rounds {
		// The order rotates, so that no tool always follows the same one.
		for i := range tools {
			t := tools[(i+n)%len(tools)]
			fmt.Fprintf(os.Stderr, "round %d of %d: %s\n", n+1, rounds, t.name)
			if err := measureOnce(ctx, t, site, all); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", t.name, err))
			}
		}
	}
	if err := all.countTokens(filepath.Join(root, "bench")); err != nil {
		return err
	}
	fmt.Println(all.table(tools))
	return errors.Join(failures...)
}

func findTools(root string, alone bool) ([]tool, error) {
	chrome, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	modules, ours := filepath.Join(root, "bench", "node_modules"), deckhand(filepath.Join(root, "bin", "deckhand"), chrome)
	if err != nil || alone {
		return []tool{ours}, err
	}
	native, err := agentBrowser(modules, chrome)
	return []tool{ours, playwright(modules, chrome), devTools(modules, chrome), native}, err
}

func measureOnce(ctx context.Context, t tool, site *site, all *results) error {
	r := round{newAgent(t), site, all}
	r.start(ctx)
	r.purchase(ctx)
	r.warmCalls(ctx)
	r.largePage(ctx, 5_000)
	r.close()
	if r.err != nil || t.title == nil {
		return r.err
	}
	r.agent = newAgent(t)
	defer r.close()
	r.commandLine()
	return r.err
}
