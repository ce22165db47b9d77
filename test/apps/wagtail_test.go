//go:build slow

package apps_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func startWagtail(t *testing.T) *app {
	a := newApp(t)
	a.run(installed(t, "apps-python/bin/wagtail"), "start", "harbour", ".")
	a.env = append(a.env, "DJANGO_SETTINGS_MODULE=settings")
	a.copyIn("testdata/wagtail")
	a.write("lighthouse.png", picture(t))
	python := installed(t, "apps-python/bin/python")
	a.run(python, "set_up.py", password)
	a.serve(python, "manage.py", "runserver", "--noreload", "127.0.0.1:"+a.port)
	return a
}

const wagtailEvent = `from home.models import EventPage
page = EventPage.objects.live().get(title=%q)
print(page.day, page.doors_open, page.poster, page.related_page, page.body, sep="\n")`

func TestWagtail(t *testing.T) {
	a := startWagtail(t)
	j := newJob(t, a.url+"/admin/", "--tools", "browser,flows")
	j.limit(13)

	j.run("goto %s", a.url+"/admin/")
	j.run("fill Username ann Password %s --submit", password)
	j.run("click Pages")
	j.run("click 'Home English'")
	j.run("click 'Add child page'")
	day, doors, body := j.ref(`textbox "Day`), j.ref(`textbox "Doors open"`), j.ref(`textbox "Body"`)
	j.run("fill %s 'Spring regatta' %s 2031-04-02 %s '2031-04-17 18:30' && click %s", j.ref(`textbox "Title`), day, doors, day)
	j.run("click %s && fill %s %s --html && type %s %s && select-text %s welcome && press Control+i && click 'Choose an image'",
		j.ref(`clickable "17"`), body, "<h2>Race day</h2><p>Bring a <b>warm</b> coat.</p>", body, "\nDogs are welcome.", body)
	j.run("click %s && click 'Choose a page'", j.ref(`link "Lighthouse`))
	j.run("fill %s 'Race 042'", j.refAfter("Choose a page Page", "Search term"))
	j.run("click 'Race 042' && click 'More actions'")
	testkit.Contains(t, j.run("click Publish"), "has been published")

	checkEvent(a, "Spring regatta", "Race 042")

	j.run("snapshot --find Next")
	testkit.Contains(t, j.run("table --next Next --output events.csv"), "124 rows from 3 pages")
	exported := j.savedFile()
	testkit.Contains(t, exported, "Spring regatta,")
	for n := 1; n <= 123; n++ {
		if count := strings.Count(exported, fmt.Sprintf("Race %03d,", n)); count != 1 {
			t.Errorf("race %d is in %d rows", n, count)
		}
	}

	saved := saveJob(j, map[string]string{"title": "Spring regatta", "race": "Race 042"})
	fresh := startWagtail(t)
	saved.runOn(fresh, true, "password="+password)
	checkEvent(fresh, "Spring regatta", "Race 042")
	saved.runOn(fresh, true, "password="+password, "title=Autumn cup", "race=Race 107")
	checkEvent(fresh, "Autumn cup", "Race 107")

	fresh.write("refuse", "")
	testkit.Contains(t, saved.runOn(fresh, false, "password="+password, "title=Winter race"), `"Publish") failed`)
}

func checkEvent(a *app, title, related string) {
	t := a.t
	stored := a.run(installed(t, "apps-python/bin/python"), "manage.py", "shell", "--verbosity=0",
		"--command", fmt.Sprintf(wagtailEvent, title))
	stored = regexp.MustCompile(` data-block-key="\w+"`).ReplaceAllString(stored, "")
	want := "2031-04-17\n2031-04-17 18:30:00+00:00\nLighthouse\n" + related + "\n" +
		"<h2>Race day</h2><p>Bring a <b>warm</b> coat.</p><p>Dogs are <i>welcome</i>.</p>\n"
	if stored != want {
		t.Errorf("the page holds:\n%swant:\n%s", stored, want)
	}
}
