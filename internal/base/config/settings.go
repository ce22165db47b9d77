// Package config resolves settings: a flag, then the environment, then config.yaml, then the default.
package config

import (
	"slices"
	"time"
)

// Settings is everything that a user can set. A field's json name is its key in config.yaml; in
// kebab case it is its flag, and in upper case after DECKHAND_ its variable. The `kind` tag picks
// a parser other than the one its type implies. Those tagged `session` are fixed when a session opens.
type Settings struct {
	Session        string        `json:"session,omitempty" kind:"name" help:"the named session to use"`
	Profile        string        `json:"profile,omitempty" kind:"name" session:"" help:"the logins to use; by default those named like the session"`
	Isolated       bool          `json:"isolated,omitempty" session:"" help:"use no stored logins, and keep none"`
	Tools          []string      `json:"tools,omitempty" default:"browser" help:"the toolsets that an agent is granted"`
	Headed         bool          `json:"headed,omitempty" session:"" alias:"showWindow" help:"show the browser's window"`
	CDP            string        `json:"cdp,omitempty" session:"" help:"attach to a running browser: a URL, a port, auto, or extension[:NAME] for your own"`
	Grid           string        `json:"grid,omitempty" session:"" kind:"grid" help:"take each session's browser from the Selenium Grid at this URL"`
	Browser        string        `json:"browser,omitempty" session:"" kind:"program" alias:"browser.executablePath,executable-path" help:"the browser to launch; found by itself otherwise"`
	BrowserArgs    []string      `json:"browser_args,omitempty" session:"" kind:"words" help:"extra flags for a launched browser"`
	NoSandbox      bool          `json:"no_sandbox,omitempty" session:"" help:"turn the browser's sandbox off, as it always is for root"`
	Viewport       string        `json:"viewport,omitempty" session:"" kind:"size" default:"1280x720" alias:"viewport-size" help:"the size of a launched browser's pages"`
	UserAgent      string        `json:"user_agent,omitempty" session:"" help:"the User-Agent to send in place of the browser's own"`
	Proxy          string        `json:"proxy,omitempty" session:"" kind:"proxy" alias:"proxy-server" help:"an http, https or socks5 proxy, with user:password@ if it needs them"`
	ProxyBypass    []string      `json:"proxy_bypass,omitempty" session:"" help:"domains that are reached without the proxy"`
	Via            string        `json:"via,omitempty" session:"" help:"send the browser's traffic through this SSH host, to what its forward_allow lists"`
	AllowedDomains []string      `json:"allowed_domains,omitempty" session:"" kind:"domains" help:"confine a session to these domains and their subdomains"`
	TrackTimers    bool          `json:"track_timers,omitempty" session:"" default:"true" help:"wait for timers that an action starts; this wraps setTimeout, Response's readers and the functions that open the browser's prompts, which a page can notice"`
	FileRoots      []string      `json:"file_roots,omitempty" kind:"paths" help:"folders that agents may upload from and save to"`
	Downloads      string        `json:"downloads,omitempty" session:"" kind:"path" alias:"output-dir" help:"where downloads and saved files go; by default downloads/ in the home"`
	MaxDownloadMB  int           `json:"max_download_mb,omitempty" session:"" default:"10240" help:"stop a download that grows past this, except in your own browser; 0 never does"`
	ActionTimeout  time.Duration `json:"action_timeout,omitempty" default:"5s" alias:"session.defaultTimeout" help:"how long an action waits for its target on a quiet page"`
	IdleTimeout    time.Duration `json:"idle_timeout,omitempty" session:"" default:"30m" help:"close a session that has been unused for this long; 0 never does"`
	DaemonIdle     time.Duration `json:"daemon_idle,omitempty" default:"1m" help:"the daemon exits after this long with no client and no session; 0 never does"`
	LogLevel       string        `json:"log_level,omitempty" kind:"level" default:"info" help:"debug, info, warn or error, for deckhand.log in the home"`

	Writes      string   `json:"writes,omitempty" session:"" kind:"writes" default:"allow" help:"allow, ask or deny the requests that change something on a site"`
	WritesAllow []string `json:"writes_allow,omitempty" session:"" kind:"requests" help:"requests that need no question, such as 'POST shop.example/search'"`

	Header           []string `json:"header,omitempty" session:"" kind:"headers" help:"a header for one domain, as 'DOMAIN=Name: value'; the value may end with secret:NAME"`
	TrustCertificate []string `json:"trust_certificate,omitempty" session:"" kind:"paths" help:"PEM or DER files of certificates or authorities that a launched browser trusts too"`

	AllowPrivateMedia bool          `json:"allow_private_media,omitempty" help:"let a site's tools download media from loopback and private addresses"`
	XHSDomain         string        `json:"xhs_domain,omitempty" kind:"domains" default:"xiaohongshu.com" help:"where the Xiaohongshu account lives: xiaohongshu.com or rednote.com"`
	XHSWriteGap       time.Duration `json:"xhs_write_gap,omitempty" default:"20s" help:"the least time between Xiaohongshu writes; 0 turns all pacing off"`
	XHSReadGap        time.Duration `json:"xhs_read_gap,omitempty" default:"3s" help:"the least time between any two Xiaohongshu calls"`
	XHSScrollGap      time.Duration `json:"xhs_scroll_gap,omitempty" default:"1s" help:"the least time between two loads of further comments"`
	XHSMaxComments    int           `json:"xhs_max_comments,omitempty" default:"200" help:"stop loading a note's comments at this many, replies included"`
	WBWriteGap        time.Duration `json:"wb_write_gap,omitempty" default:"20s" help:"the least time between Weibo writes; 0 turns all pacing off"`
	WBReadGap         time.Duration `json:"wb_read_gap,omitempty" default:"3s" help:"the least time between any two Weibo calls"`

	SearchIndex  bool   `json:"search_index,omitempty" session:"" help:"index pages in the background, so that a search need not wait"`
	SearchMemory bool   `json:"search_memory,omitempty" session:"" help:"also remember closed pages for 30 days, in the home"`
	SearchModel  string `json:"search_model,omitempty" kind:"model" help:"multilingual, small, a Hugging Face OWNER/NAME, or a folder such as ./model"`

	ChatClaude string   `json:"chat_claude,omitempty" kind:"program" help:"the Claude Code program for the chat; found on the PATH otherwise"`
	ChatCodex  string   `json:"chat_codex,omitempty" kind:"program" help:"the Codex program for the chat; found on the PATH otherwise"`
	ChatEnv    []string `json:"chat_env,omitempty" help:"names of further variables that the chat's engine gets"`

	// ConfigFile is the file given with --config, which overlays config.yaml.
	ConfigFile string `json:"config_file,omitempty" internal:""`
	// Explicit lists the keys set by a flag or a variable. They are honoured or refused, never ignored.
	Explicit []string `json:"explicit,omitempty" internal:""`
	// OwnBrowser names the browser profile from whose extension the client calls, if the extension runs in several.
	OwnBrowser string `json:"own_browser,omitempty" internal:""`
	// Display holds the variables that a browser needs to open a window on the client's screen.
	Display []string `json:"display,omitempty" internal:""`
	// ProxyEnv holds the client's proxy variables, which the daemon may have been started without.
	ProxyEnv ProxyEnv `json:"proxy_env,omitzero" internal:""`
}

// IsExplicit reports whether a flag or a variable set the key.
func (s *Settings) IsExplicit(key string) bool { return slices.Contains(s.Explicit, key) }

// Conflict returns the first setting that s asks for explicitly and an open session does not have.
func (s *Settings) Conflict(open *Settings) (key Key, found bool) {
	for _, key := range Keys() {
		if key.perSession && s.IsExplicit(key.Name) && key.Format(s) != key.Format(open) && !s.tightens(key, open) {
			return key, true
		}
	}
	return Key{}, false
}
