//go:build slow

package flows_test

import (
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestStandaloneLeavesWholeDownloadsOnly(t *testing.T) {
	user, site := newUser(t), downloadSite(t)
	user.Write("get.yaml", "version: 1\nvariables: {link: Slow}\nsteps:\n- goto: "+site.URL+"\n- click: ${link}\n  timeout: 3s\n")
	for name, c := range map[string]struct {
		args    []string
		failure string
	}{
		"slow flow":    {args: []string{"flow", "run", "get.yaml"}},
		"slow chain":   {args: []string{"goto " + site.URL + " && click Slow && close"}},
		"stalled flow": {[]string{"flow", "run", "get.yaml", "--var", "link=Stalled"}, "nothing arrived"},
		"broken goto":  {[]string{"goto", site.URL + "/file/broken"}, `the download of "broken.csv" failed`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			user, dir := user.In(t), filepath.Join(t.TempDir(), "downloads")
			args := append([]string{"--standalone", "--isolated", "--downloads", dir}, c.args...)
			if c.failure != "" {
				testkit.Contains(t, fails(t, user, args...), c.failure)
				if left := downloadedSizes(t, dir); len(left) > 0 {
					t.Errorf("a failed download left %v", left)
				}
				return
			}
			testkit.Contains(t, user.Run(args...), `downloaded "slow.csv", 48000 bytes`)
			if left := downloadedSizes(t, dir); len(left) != 1 || left["slow.csv"] != chunkSize*chunkCount {
				t.Errorf("the downloads are %v", left)
			}
		})
	}
}
