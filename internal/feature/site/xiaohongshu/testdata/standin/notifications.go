package main

import "net/http"

func (s *site) routeNotifications() {
	s.page(www+"/notification", func(w http.ResponseWriter, r *http.Request) {
		s.renderWWW(w, r, "通知 - 小红书", "notifications", nil, nil)
	})
	s.api(edith("GET /api/sns/web/unread_count"), func(w http.ResponseWriter, _ *http.Request) {
		mentions := 2
		if s.record.NotificationsRead {
			mentions = 0
		}
		accept(w, object{"unreadCount": mentions, "mentions": mentions, "likes": 0, "connections": 0})
	})
	s.api(edith("GET /api/sns/web/v1/you/{kind}"), func(w http.ResponseWriter, r *http.Request) {
		s.record.NotificationsRead = true
		accept(w, object{"messageList": s.messages(r.PathValue("kind")), "hasMore": r.PathValue("kind") == "likes"})
	})
}

// messages has two comments, of which one was removed, a like, and no new follower.
func (s *site) messages(kind string) []object {
	n := s.named["plain"]
	c := n.comments[0]
	message := func(title, status string) object {
		m := object{"id": kind + status, "title": title, "time": c.time.Unix(),
			"userInfo": object{"userid": c.author.id, "nickname": c.author.nickname},
			"itemInfo": object{"type": "note_info", "id": n.id, "content": n.title, "xsecToken": token(n.id)}}
		if status != "" {
			m["commentInfo"] = object{"id": c.id, "content": c.content, "illegalInfo": object{"illegalStatus": status}}
		}
		return m
	}
	return append([]object{}, map[string][]object{
		"mentions": {message("评论了你的笔记", "NORMAL"), message("回复了你的评论", "DELETE")}, "likes": {message("赞了你的笔记", "")},
	}[kind]...)
}
