package flows_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// listOf repeats a row's markup for each tree. TREE stands for the name, and ID for the same in lower case.
func listOf(row string, trees ...string) (html string) {
	for i, tree := range trees {
		html += strings.NewReplacer("TREE", tree, "ID", strings.ToLower(tree), "PRICE", fmt.Sprint(i+5)).Replace(row)
	}
	return html
}

// Each flow is saved for Birch, and must add Oak where there is one, and nothing where there is none.
func TestAVariableInATargetIsACondition(t *testing.T) {
	user := newUser(t)
	const search = `<h1>Trees</h1><label>Search <input></label>`
	all := []string{"Alder", "Birch", "Oak"}
	for _, c := range []struct {
		name, list, row string
		recorded        []string
	}{
		{"divs", "", `<div><span>TREE</span> <button id=add-ID onclick="w('TREE')">Add</button></div>`, all},
		{"flat", "", `<span>TREE</span> <button id=add-ID onclick="w('TREE')">Add</button>`, all},
		{"priced", "", `<div><span>TREE</span> <b>$PRICE</b> <button id=add-ID onclick="w('TREE')">Add</button></div>`, all},
		{"only-row", "<table>", `<tr><td>TREE<td><button id=add onclick="w('TREE')">Add</button>`, all[1:2]},
		{"only-div", "", `<div><p>TREE</p><p>In stock</p><button onclick="w('TREE')">Add</button></div>`, all[1:2]},
		{"only-link", "<ul>", `<li>TREE <a href="#" onclick="w('TREE')">Add</a>`, all[1:2]},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, user := newShop(t), user.In(t)
			s.show(search + c.list + listOf(c.row, c.recorded...))
			user.Run("flow", "begin")
			user.Run("goto " + s.URL + `/shop && fill Search Birch && click 'css=[onclick*=Birch]'`)
			user.Run("flow", "save", c.name, "--var", "tree=Birch")
			user.Run("flow", "run", c.name)
			testkit.Contains(t, fails(t, user, "flow", "run", c.name, "--var", "tree=Yew"), "SELECTOR_NOT_FOUND", "Yew")
			s.show(search + c.list + listOf(c.row, all...))
			user.Run("flow", "run", c.name, "--var", "tree=Oak")
			s.expect(t, "add Birch", "add Birch", "add Oak")
			if t.Failed() {
				t.Log(user.Run("flow", "show", c.name))
			}
		})
	}
}

func TestAVariableOutweighsTheRecordedID(t *testing.T) {
	user, s := newUser(t), newShop(t)
	s.show(listOf(`<div><h3>TREE</h3><a id=add-ID data-testid=add-TREE href="#TREE" onclick="w('TREE')">Add</a></div>`, "Birch", "Oak"))
	for _, trait := range []string{`near: "${tree}"`, `under: "${tree}"`, `test_id: "add-${tree}"`, `href: "/shop#${tree}"`,
		`css: "[href$=${tree}]"`} {
		user.Write("add.yaml", "version: 1\nvariables: {tree: Birch}\nsteps:\n- goto: "+s.URL+"/shop\n"+
			"- click: {timeout: 0, target: {role: link, name: Add, id: add-birch, "+trait+"}}\n")
		user.Run("flow", "run", "add.yaml", "--var", "tree=Oak")
		testkit.Contains(t, fails(t, user, "flow", "run", "add.yaml", "--var", "tree=Yew"), "SELECTOR_NOT_FOUND")
		s.expect(t, "add Oak")
		if !strings.HasPrefix(trait, "test_id") { // the only one of these that a script would use
			testkit.Contains(t, fails(t, user, "convert", "add.yaml", "add.js"), "finds its target by a variable in")
		}
	}
}
