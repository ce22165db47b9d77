package builtin_test

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	ownID, postID, postWord = "2001", "5000000000000001", "Ab1Cd2Ef3"
	sessionCookie, token    = "made-up-session", "made-up-token"
)

type object = map[string]any

// A written is a write that the stand-in has taken.
type written struct {
	Path string
	Form url.Values
	At   time.Time
}

// A standin imitates what public clients report of Weibo. All its people and texts are invented, and so are the bodies of the
// answers to writes and uploads.
type standin struct {
	*http.ServeMux

	mu sync.Mutex
	// fault is one of expired, blocked, redesigned, refused, hurried, answer_lost, dropped and upload_lost, or "".
	fault            string
	isScanned, liked bool
	writes           []written
	// attempts counts the writes that arrived, taken or not.
	attempts, requests int
}

func (s *standin) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	if s.fault == "blocked" {
		http.Error(w, "teapot", http.StatusTeapot)
		return
	}
	s.ServeMux.ServeHTTP(w, r)
}

// with runs work while no request is served.
func (s *standin) with(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work()
}

func (s *standin) fail(fault string) { s.with(func() { s.fault = fault }) }

func (s *standin) isSignedIn(r *http.Request) bool {
	cookie, err := r.Cookie("SUB")
	return err == nil && cookie.Value == sessionCookie && s.fault != "expired"
}

func answer(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

func page(w http.ResponseWriter, name string, replacements ...string) {
	content, _ := os.ReadFile("testdata/" + name)
	_, _ = io.WriteString(w, strings.NewReplacer(replacements...).Replace(string(content)))
}

func newStandin() *standin {
	s := &standin{ServeMux: http.NewServeMux()}
	s.routePages()
	s.routeReads()
	for _, path := range []string{"statuses/update", "comments/create", "comments/reply", "statuses/setLike", "statuses/cancelLike"} {
		s.HandleFunc("POST weibo.com/ajax/"+path, s.write)
	}
	return s
}

func (s *standin) routePages() {
	s.HandleFunc("passport.weibo.com/sso/signin", func(w http.ResponseWriter, _ *http.Request) { page(w, "signin.html") })
	s.HandleFunc("v2.qr.weibo.cn/inf/gen", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/code.png") })
	s.HandleFunc("passport.weibo.com/sso/v2/qrcode/image", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, object{"data": object{"qrid": "1", "image": "https://v2.qr.weibo.cn/inf/gen"}})
	})
	s.HandleFunc("passport.weibo.com/sso/v2/qrcode/check", func(w http.ResponseWriter, _ *http.Request) {
		if s.isScanned {
			http.SetCookie(w, &http.Cookie{Name: "SUB", Value: sessionCookie, Domain: "weibo.com", Path: "/", MaxAge: 3600, HttpOnly: true})
		}
		answer(w, object{"retcode": map[bool]int{false: 50114001, true: 20000000}[s.isScanned]})
	})
	s.HandleFunc("weibo.com/{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "XSRF-TOKEN", Value: token})
		page(w, "home.html", "HASH", strconv.Itoa(s.requests))
	})
	s.HandleFunc("s.weibo.com/weibo", func(w http.ResponseWriter, r *http.Request) {
		switch query := r.FormValue("q"); {
		case !s.isSignedIn(r):
			http.Redirect(w, r, "https://passport.weibo.com/sso/signin", http.StatusFound)
		case s.fault == "redesigned":
			page(w, "search.html", "card-wrap", "result")
		case query == "nothing":
			page(w, "search.html", "<h4>", `<h4 class="card-no-result">`)
		default:
			page(w, "search.html", "QUERY", html.EscapeString(query))
		}
	})
	s.HandleFunc("picupload.weibo.com/interface/upload.php", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
		if body, _ := io.ReadAll(r.Body); s.fault == "upload_lost" {
			answer(w, object{"ret": false})
		} else {
			answer(w, object{"ret": true, "pic": object{"pid": string(body[max(len(body)-1, 0):])}})
		}
	})
}

func post(id, text string, at time.Time) object {
	return object{
		"idstr": id, "mblogid": postWord, "text_raw": text + " \u200b\u200b",
		"created_at": at.In(time.FixedZone("", 8*3600)).Format(time.RubyDate),
		"user":       object{"id": 2002, "screen_name": "示例作者"}, "reposts_count": 1, "comments_count": 25, "attitudes_count": "100万+",
	}
}

func (s *standin) routeReads() {
	old := time.Date(2026, time.March, 4, 4, 5, 6, 0, time.UTC)
	read := func(path string, body func(r *http.Request) object) {
		s.HandleFunc("GET weibo.com/ajax/"+path, func(w http.ResponseWriter, r *http.Request) {
			fields := object{"ok": 1}
			switch {
			case !s.isSignedIn(r):
				fields["ok"] = -100
			case r.Referer() != "https://weibo.com/":
				w.WriteHeader(http.StatusForbidden)
			case s.fault != "redesigned":
				maps.Copy(fields, body(r))
			}
			answer(w, fields)
		})
	}
	read("config/get_config", func(*http.Request) object { return object{"data": object{"uid": 2001}} })
	read("statuses/hot_band", func(*http.Request) object {
		return object{"data": object{"band_list": []object{{"word": "咖啡节", "num": 900, "realpos": 1, "label_name": "热"}, {"word": "露营"}}}}
	})
	read("feed/friendstimeline", func(r *http.Request) object {
		return object{"statuses": []object{post(postID, "列表"+r.FormValue("list_id"), old)}, "max_id": 77}
	})
	read("statuses/show", func(r *http.Request) object {
		if id := r.FormValue("id"); id != postID && id != postWord {
			return object{"ok": 0, "message": "该微博不存在"}
		}
		shown := post(postID, "开头", old)
		shown["isLongText"], shown["attitudes_status"] = true, map[bool]int{true: 1}[s.liked]
		return shown
	})
	read("statuses/longtext", func(*http.Request) object { return object{"data": object{"longTextContent": "开头和结尾"}} })
	read("statuses/buildComments", s.comments)
	read("profile/info", func(r *http.Request) object {
		name := r.FormValue("screen_name") + r.FormValue("uid")
		return object{"data": object{"user": object{"id": 2002, "screen_name": name, "followers_count": 12}}}
	})
	read("statuses/mymblog", func(*http.Request) object {
		list := []object{post(postID, "旧文", old)}
		for i, write := range s.writes {
			if write.Form.Has("content") {
				list = append(list, post(idOf(i), write.Form.Get("content"), write.At))
			}
		}
		return object{"data": object{"list": list}}
	})
}

func idOf(index int) string { return strconv.Itoa(5100 + index) }

// comments has 25 by others, 10 on a page, after those that were written.
func (s *standin) comments(r *http.Request) object {
	comment := func(id, author, text string, at time.Time) object {
		return object{"idstr": id, "user": object{"id": author}, "text": text, "created_at": at.Format(time.RubyDate)}
	}
	var list []object
	for i, write := range s.writes {
		if write.Form.Has("comment") {
			list = append(list, comment(idOf(i), ownID, html.EscapeString(write.Form.Get("comment")), write.At))
		}
	}
	from, _ := strconv.Atoi(r.FormValue("max_id"))
	for n := from; n < min(from+10, 25); n++ {
		list = append(list, comment(strconv.Itoa(n+1), "2003", fmt.Sprintf(`评论%d &amp; <img alt="[赞]" src="x">`, n+1), time.Unix(0, 0)))
	}
	return object{"data": list, "max_id": (from + 10) % 30}
}

func (s *standin) write(w http.ResponseWriter, r *http.Request) {
	s.attempts++
	switch _ = r.ParseForm(); {
	case !s.isSignedIn(r):
		answer(w, object{"ok": -100})
	case r.Header.Get("X-XSRF-TOKEN") != token, r.Form.Has("id") && r.Form.Get("id") != postID:
		w.WriteHeader(http.StatusForbidden)
	case s.fault == "refused", s.fault == "hurried":
		answer(w, object{"ok": 0, "msg": map[string]string{"refused": "内容违规", "hurried": "操作频繁，请稍后再试"}[s.fault]})
	case s.fault == "dropped":
		w.WriteHeader(http.StatusGatewayTimeout)
	default:
		s.writes = append(s.writes, written{strings.TrimPrefix(r.URL.Path, "/ajax/"), r.PostForm, time.Now()})
		s.liked = strings.HasSuffix(r.URL.Path, "setLike") || s.liked && !strings.HasSuffix(r.URL.Path, "cancelLike")
		if s.fault == "answer_lost" {
			w.WriteHeader(http.StatusGatewayTimeout)
			return
		}
		answer(w, object{"ok": 1, "msg": "成功", "data": object{"idstr": idOf(len(s.writes) - 1)}})
	}
}
