//go:build slow

package apps_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// jupyterSettings make it fail to save the notebook that the file "refuse" names.
const jupyterSettings = `import pathlib
def check(path, **_):
    refuse = pathlib.Path.home() / "refuse"
    if refuse.exists() and refuse.read_text() == path:
        from tornado.web import HTTPError
        raise HTTPError(507, "No space left on device")
c.ContentsManager.pre_save_hook = check
`

func startJupyterLab(t *testing.T) *app {
	a := newApp(t, "SHELL=/bin/sh")
	a.write("work/readme.txt", "Tide readings.\n")
	a.write(".jupyter/jupyter_server_config.py", jupyterSettings)
	a.serve(installed(t, "apps-python/bin/jupyter-lab"), "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port="+a.port,
		"--ServerApp.root_dir=work", "--IdentityProvider.token=", "--LabApp.news_url=", "--LabApp.extension_manager=readonly",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
	return a
}

const readings = "hour,height\n6,1.2\n12,3.4\n"

func TestJupyterLab(t *testing.T) {
	a := startJupyterLab(t)
	j := newJob(t, a.url, "--tools", "browser,flows")
	j.limit(18)
	j.user.Write("tides.csv", readings)
	cells := []string{python, "print(area(1))", "area()"}

	j.run("goto %s && wait --text ipykernel && snapshot", a.url)
	j.run("click %s && wait --text Idle && snapshot", j.refAfter(`heading "Notebook"`, "Python 3"))
	j.run("fill 'code editor' %s && press Shift+Enter", cells[0])
	j.run("fill %s %s && press Shift+Enter", j.ref(`textbox "code editor"`), cells[1])
	testkit.Contains(t, j.last, "{'w': (1, 2)}")
	j.run("fill %s %s && press Shift+Enter && wait --text TypeError && snapshot --find TypeError", j.ref(`textbox "code editor"`), cells[2])
	testkit.Contains(t, j.last, "missing 1 required positional argument")

	j.run("click %s --button right", j.ref(`tab "Untitled.ipynb"`))
	j.run("click 'Rename Notebook'")
	j.run("fill 'New Name' tides.ipynb --submit")
	j.run("press Control+s")
	checkNotebook(a, "tides.ipynb", cells)

	j.run("upload 'Upload Files' tides.csv")
	file := j.ref(`button "tides.csv"`)
	if stored := a.read("work/tides.csv"); stored != readings {
		t.Errorf("the upload holds %q", stored)
	}

	j.run("click 'New Launcher (Ctrl+Shift+L)'")
	j.run(`click 'button "Terminal"'`)
	testkit.Contains(t, j.run("fill 'Terminal input' %s --submit", "ls -1 ~/work"), `"readme.txt"`, `"tides.ipynb"`)
	testkit.Contains(t, j.run("fill 'Terminal input' %s --submit", "cat ~/work/tides.csv"), `"12,3.4"`)
	testkit.Lacks(t, j.last, "readme.txt")
	testkit.Contains(t, j.run("text"), readings)
	testkit.Contains(t, j.run("dblclick %s", file), "needs a screenshot")

	saved := saveJob(j, map[string]string{"notebook": "tides.ipynb", "call": cells[1]})
	fresh := startJupyterLab(t)
	saved.runOn(fresh, true)
	checkNotebook(fresh, "tides.ipynb", cells)
	testkit.Contains(t, fresh.read("work/tides.csv"), readings)

	fresh = startJupyterLab(t)
	saved.runOn(fresh, true, "notebook=waves.ipynb", "call=print(area(0))")
	checkNotebook(fresh, "waves.ipynb", []string{cells[0], "print(area(0))", cells[2]})

	fresh = startJupyterLab(t)
	fresh.write("refuse", "tides.ipynb")
	testkit.Contains(t, saved.runOn(fresh, false), "press Control+s) failed")
}

func checkNotebook(a *app, name string, cells []string) {
	t := a.t
	var notebook struct {
		Cells []struct {
			Source []string
			Count  int `json:"execution_count"`
		}
	}
	if err := json.Unmarshal([]byte(a.read("work/"+name)), &notebook); err != nil || len(notebook.Cells) != len(cells)+1 {
		t.Fatalf("the notebook is not three cells and an empty one: %+v, %v", notebook, err)
	}
	for i, want := range cells {
		if cell := notebook.Cells[i]; strings.Join(cell.Source, "") != want || cell.Count != i+1 {
			t.Errorf("cell %d holds %q, and was run number %d", i+1, cell.Source, cell.Count)
		}
	}
}
