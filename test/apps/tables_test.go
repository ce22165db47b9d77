//go:build slow

package apps_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestWordPressPostsAsATable(t *testing.T) {
	w := startWordPress(t)
	w.query(`set sql_mode = ''; delete from wp_posts where post_type = 'post';
		insert into wp_posts (post_author, post_title, post_date, post_status, post_type)
		select 1, concat('Race ', seq), '2020-04-09' - interval seq day, 'publish', 'post' from seq_1_to_45`)
	j := newJob(t, w.url+"/wp-admin/edit.php")
	j.run("goto %s", w.url+"/wp-admin/edit.php")
	j.run("fill Username ann Password %s --submit", password)
	j.run("hover %s", j.ref("Race 3"))
	first := j.run("table")
	testkit.Contains(t, first, "Title\tAuthor\t", "\nRace 3\tann\t", "20 rows; there may be more: the page counts 45")
	testkit.Lacks(t, first, "Trash", "Select", "unchecked", "\nTitle")
	all := j.run("table --next %s", j.ref("Next page"))
	testkit.Contains(t, all, "\nRace 45\tann\t", "45 rows from 3 pages")
	testkit.Lacks(t, all, "more")
}

func TestStreamlitDataFrame(t *testing.T) {
	a := startStreamlit(t, "wide.py")
	user := testkit.NewUser(t)
	user.Run("goto", a.url)
	user.Run("wait", "canvas td", "--state", "attached", "--timeout", "60000")
	var want strings.Builder
	for r := -1; r < 60; r++ {
		cells := make([]string, 16)
		for c := range cells {
			cells[c] = strings.Replace(fmt.Sprintf("cell %d:%d", r, c), "cell -1:", "C", 1)
		}
		want.WriteString(strings.Join(cells, "\t") + "\n")
	}
	if got := user.Run("table"); got != want.String()+"60 rows" {
		t.Errorf("the table is:\n%s", got)
	}
}
