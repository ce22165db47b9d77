//go:build slow

package apps_test

import (
	"os/exec"
	"os/user"
	"regexp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

type wordPress struct{ *app }

func startWordPress(t *testing.T) wordPress {
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	w := wordPress{newApp(t, "PHP_CLI_SERVER_WORKERS=4")}
	w.env = append(w.env, "SITE_URL="+w.url)
	w.copyIn(installed(t, "wordpress"))
	w.copyIn("testdata/wordpress")
	w.write("db/site/db.opt", "default-character-set=utf8mb4\n")
	// Debian keeps the server off the PATH of users other than root.
	w.start(func() bool { return w.client("select 1").Run() == nil }, "/usr/sbin/mariadbd", "--no-defaults", "--user="+me.Username,
		"--datadir="+w.dir+"/db", "--socket="+w.dir+"/db.sock", "--skip-networking", "--skip-grant-tables", "--innodb-log-file-size=8M")
	w.run("php", "set-up.php", password)
	w.serve("php", "-d", "opcache.enable_cli=1", "-S", "127.0.0.1:"+w.port)
	return w
}

func (w wordPress) client(query string) *exec.Cmd {
	return w.command("mariadb", "--no-defaults", "--socket="+w.dir+"/db.sock", "--skip-column-names", "--raw", "-e", query, "site")
}

func (w wordPress) query(query string) string {
	w.t.Helper()
	rows, err := w.client(query).CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", query, err, rows)
	}
	return strings.TrimSpace(string(rows))
}

func TestWordPress(t *testing.T) {
	w := startWordPress(t)
	j := newJob(t, w.url+"/wp-admin/", "--tools", "browser,flows")
	j.limit(25)
	j.user.Write("boat.png", picture(t))

	j.run("goto %s", w.url+"/wp-admin/")
	j.run("fill Username ann Password %s --submit", password)
	j.run("click Posts")
	j.run("click %s && wait --text 'Welcome to the block editor' --timeout 60000 && snapshot", j.ref(`link "Add New"`))
	j.run("click 'Close dialog' && clickable")
	writePost(j)
	j.run("click %s", j.ref(`button "Post"`))
	j.run("click Categories && click Tags")
	j.run("check Events && fill 'Add New Tag' sailing,spring,")
	j.run("click %s", j.ref(`button "Publish"`))
	j.run("click %s", j.refAfter(`+ button "Publish"`, "Publish"))
	w.checkPost("Spring regatta", "Saturday")

	j.run("click 'View Posts'")
	j.run("check 'Select Tide tables' && check 'Select Mooring fees' && check 'Select Winter hours' && select %s Edit && click %s",
		j.refAfter("Select bulk action", "combobox"), j.refAfter("Select bulk action", "Apply"))
	j.run("check %s && select %s Draft && click %s", j.ref(`checkbox "Events"`), j.ref(`combobox "Status"`), j.ref(`button "Update"`))
	w.checkDrafts()

	saved := saveJob(j, map[string]string{"title": "Spring regatta", "day": "Saturday"})
	fresh := startWordPress(t)
	saved.runOn(fresh.app, true, "password="+password)
	fresh.checkPost("Spring regatta", "Saturday")
	fresh.checkDrafts()
	// This time there is no welcome, and the editor's panels are open.
	saved.runOn(fresh.app, true, "password="+password, "title=Autumn cup", "day=Friday")
	fresh.checkPost("Autumn cup", "Friday")

	fresh.write("wp-content/mu-plugins/refuse.php", refusesToPublish)
	testkit.Contains(t, saved.runOn(fresh.app, false, "password="+password), `click button "Publish"`, "HTTP 507")
}

const refusesToPublish = `<?php add_filter('rest_pre_insert_post',
	fn($post) => ($post->post_status ?? '') == 'publish' ? new WP_Error('full', 'The disk is full.', ['status' => 507]) : $post);`

func (w wordPress) checkPost(title, day string) {
	t := w.t
	post := w.query("select post_content from wp_posts where post_title = '" + title + "' and post_status = 'publish'")
	blocks := strings.Join(regexp.MustCompile(`<!-- wp:[\w-]+`).FindAllString(post, -1), "")
	if want := "heading paragraph paragraph list list-item list-item image"; strings.ReplaceAll(blocks, "<!-- wp:", " ") != " "+want {
		t.Errorf("the blocks are not %s:\n%s", want, post)
	}
	testkit.Contains(t, post, "<h2>Race day</h2>", "<p>The fleet sails on <strong>"+day+"</strong> at noon.</p>",
		`<p>Watch from the <a href="https://example.test/pier"`, ">north pier</a>.</p>",
		"<li>Oars</li>", "<li>Flags</li>", "/boat")
	if terms := w.termsOf(title); terms != "Events,sailing,spring" {
		t.Errorf("the post's category and tags are %q", terms)
	}
}

func (w wordPress) checkDrafts() {
	t := w.t
	drafts := w.query("select group_concat(post_title order by 1) from wp_posts where post_type = 'post' and post_status = 'draft'")
	if terms := w.termsOf("Mooring fees"); drafts != "Mooring fees,Tide tables,Winter hours" || terms != "Events,Uncategorized" {
		t.Errorf("the drafts are %q, and one's categories are %q", drafts, terms)
	}
}

func writePost(j *job) {
	j.run("fill 'Add title' 'Spring regatta' && press Enter")
	j.run("type %s", "## Race day\n")
	j.run("fill 'Empty block' %s", "The fleet sails on Saturday at noon.\n\nWatch from the north pier.")
	first, second := j.ref(`value="The fleet`), j.ref(`value="Watch from`)
	j.run("type %s", "\n- Oars\nFlags\n\n/image")
	j.run(`click 'option "Image"'`)
	j.run("upload Upload boat.png")
	j.run("select-text %s Saturday", first)
	j.run("click Bold")
	j.run("select-text %s 'north pier' && press Control+k", second)
	j.run("fill URL https://example.test/pier --submit")
}

func (w wordPress) termsOf(title string) string {
	return w.query(`select group_concat(name order by name) from wp_posts join wp_term_relationships on object_id = ID
		join wp_term_taxonomy using (term_taxonomy_id) join wp_terms using (term_id) where post_title = '` + title + "'")
}
