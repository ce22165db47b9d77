package remote

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestOutputIsNeverCutInsideACharacterOrASecret(t *testing.T) {
	const secret = "pass界word"
	rapid.Check(t, func(t *rapid.T) {
		whole := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "界", "😀", "p", secret})).Draw(t, "text"), "")
		limit := rapid.IntRange(1, 80).Draw(t, "limit")
		var reports []string
		report := func(text string, _ bool) { reports = append(reports, text) }
		out := newOutput(&Command{MaxOutput: limit, Secrets: []string{secret}, Report: report})
		for rest := whole; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "chunk")
			_, _ = out.stdout.Write([]byte(rest[:n]))
			rest = rest[n:]
		}
		got := out.finish()
		if !strings.HasPrefix(whole, got.Stdout) || len(got.Stdout) > limit || len(got.Stdout) < min(len(whole), limit-len(secret)) ||
			got.Truncated != (len(whole) > limit) || strings.Join(reports, "") != got.Stdout {
			t.Fatalf("kept %+v, reported %q", got, reports)
		}
		for _, report := range reports {
			if !utf8.ValidString(report) || strings.ContainsAny(strings.ReplaceAll(report, secret, ""), "sword") {
				t.Fatalf("reported %q", reports)
			}
		}
	})
}
