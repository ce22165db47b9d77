//go:build slow

package search_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func awkwardTexts() []string {
	texts := []string{
		"", " ", "\t\r\n", ".", "a", "  padded  twice  ", "line one\r\nline two\n\n\tindented",
		"café naïve Ångström São Tomé", "cafe\u0301 nai\u0308ve", "İstanbul ıspanak STRAẞE straße",
		"ΟΔΥΣΣΕΥΣ ὀδυσσεύς", "Tiếng Việt rất đẹp", "Z\u0351\u036b\u0343a\u0300\u0301lgo",
		"😀", "I ❤️ pizza 🍕🍕!", "👩‍👩‍👧‍👦 👍🏽 🇯🇵🇫🇷 1️⃣", "🫠🪿 new emoji", "ＦＵＬＬ　ｗｉｄｔｈ １２３！", "ﬁne ﬂow ½ ² ™ ㎏ ① Ⅷ …", "ﾊﾝｶｸ ｶﾞｷﾞ ﾊﾟ",
		"東京タワーは高いです。がぎぐ", "한국어 문장입니다", "\u1112\u1161\u11ab\u1100\u1173\u11af", "繁體中文與简体中文，「引號」。", "𠮷野家 𪚥 㐀 﨑", "中文English混排123测试",
		"Привет, мир! Ёлка й", "مَرْحَبًا بالعالم ﷺ", "שָׁלוֹם עולם", "नमस्ते दुनिया क्षि", "สวัสดีครับ น้ำ", "தமிழ் ქართული አማርኛ",
		"zero\u200bwidth\u200djoin\u00adsoft\ufeffmark", "no\u00a0break\u2003em\u2028line\u0085next",
		"nul\x00bell\x07esc\x1b del\x7f \ufffd \ue000", "\u202eright to left\u202c",
		"[CLS] a [SEP] b [MASK][PAD] [unk]", "<s> a </s> b <mask> c<pad><unk>", "▁under▁score ▁▁ ##ing",
		"don't “quote” — it’s $5.99, 50% (off)!", "a+b=c^2 | ~x `y` <z> €£¥ ©",
		"https://example.com/a_b?q=1&r=%20#top ann@shop.test", "func main() { fmt.Println(\"hi\") }",
		"3.14159 1,000,000 2026-03-01 0xFF", "𝐁𝐨𝐥𝐝 𝓈𝒸𝓇𝒾𝓅𝓉 ∑∫√∞",
		strings.Repeat("x", 100), strings.Repeat("x", 101), strings.Repeat("long words go on ", 500),
		strings.Repeat("很长的句子", 600), strings.Repeat("!?", 400), strings.Repeat("😀", 300),
	}
	random, alphabet := rand.New(rand.NewPCG(9, 9)), []rune(strings.Join(texts[:len(texts)-6], " "))
	for range 60 {
		var mixed []rune
		for range 1 + random.IntN(20) {
			mixed = append(mixed, alphabet[random.IntN(len(alphabet)-4):][:1+random.IntN(4)]...)
		}
		texts = append(texts, string(mixed))
	}
	return texts
}

func TestParityWithSentenceTransformers(t *testing.T) {
	texts := awkwardTexts()
	for _, row := range slices.Concat(rows(t, "pages.txt"), rows(t, "queries.txt")) {
		texts = append(texts, row[2])
	}
	for _, name := range []string{"small", "multilingual"} {
		t.Run(name, func(t *testing.T) {
			m := pulled(t, name)
			ours, theirs, least := load(t, m), reference(t, "sentence-transformers", m.Name), 1.0
			for _, text := range texts {
				want := theirs(text)
				if got := ours.Tokens(text); !slices.Equal(got, want.IDs) {
					t.Errorf("%+.200q:\n got %v\nwant %v", text, got, want.IDs)
				}
				vector, err := ours.Encode(text)
				check(t, err)
				least = min(least, cosine(vector, want.Vector))
			}
			t.Logf("%d texts; the least cosine is %.8f", len(texts), least)
			if !(least >= 0.999) {
				t.Fail()
			}
		})
	}
}

func TestNEONUnderEmulation(t *testing.T) {
	tests := exec.Command("go", "test", "-count", "1", "-v", "-exec", "qemu-aarch64",
		"../../internal/feature/search/kernel", "../../internal/feature/search/encoder")
	tests.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	output, err := tests.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	testkit.Contains(t, string(output), "kernels: NEON", "PASS: TestDots", "PASS: TestEncodeEqualsTheTextbook")
}
