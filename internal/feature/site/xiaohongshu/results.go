package xiaohongshu

// A Person is an author.
type Person struct {
	UserID   string `json:"user_id,omitempty"`
	Nickname string `json:"nickname,omitempty"`
}

// A Card is a note in a list. Its token opens its author's profile too. Counts are as the site writes them, such as 1.2万.
type Card struct {
	FeedID string `json:"feed_id"`
	Token  string `json:"xsec_token"`
	Title  string `json:"title"`
	Type   string `json:"type"`
	Person
	Likes        string `json:"likes,omitempty"`
	Favorites    string `json:"favorites,omitempty"`
	CommentCount string `json:"comment_count,omitempty"`
	Liked        bool   `json:"liked,omitempty"`
	Favorited    bool   `json:"favorited,omitempty"`
}

// Feeds is a list of notes.
type Feeds struct {
	Feeds []Card `json:"feeds"`
	Count int    `json:"count"`
	Note  string `json:"note,omitempty"`
}

// A Note is a whole one.
type Note struct {
	Card
	Content  string   `json:"content"`
	Tags     []string `json:"tags,omitempty"`
	Time     string   `json:"time,omitempty"`
	Location string   `json:"location,omitempty"`
	Images   []string `json:"images,omitempty"`
	Video    *Video   `json:"video,omitempty"`
}

// A Video has an address that expires.
type Video struct {
	URL     string `json:"url"`
	Seconds int    `json:"seconds,omitempty"`
}

// A Detail is a note with the comments that were loaded.
type Detail struct {
	Note
	Comments []Comment `json:"comments"`
	// Complete is false if there are, or may be, more comments or replies.
	Complete bool   `json:"comments_complete"`
	Remark   string `json:"note,omitempty"`
}

// A Comment at the top of a thread has replies.
type Comment struct {
	CommentID string `json:"comment_id"`
	Person
	Content    string    `json:"content"`
	Likes      string    `json:"likes,omitempty"`
	Time       string    `json:"time,omitempty"`
	Location   string    `json:"location,omitempty"`
	ReplyCount int       `json:"reply_count,omitempty"`
	Replies    []Comment `json:"replies,omitempty"`
}

// A Profile is a user's page.
type Profile struct {
	Person
	RedID       string `json:"red_id,omitempty"`
	Description string `json:"description,omitempty"`
	Location    string `json:"location,omitempty"`
	Following   string `json:"following,omitempty"`
	Followers   string `json:"followers,omitempty"`
	Reactions   string `json:"likes_and_favorites,omitempty"`
	Feeds       []Card `json:"feeds"`
}
