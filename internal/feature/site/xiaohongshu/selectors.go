package xiaohongshu

// Everything that a redesign of the site's pages can break is in this file; the paths into its
// stores are in js/state.js. A selector is plain CSS, or XPath where it must match a text. Each %s
// takes one of our own labels or an id that has been checked, and never a user's text.

// Signs on any page.
const (
	selContent     = ".main-container, .note-scroller, section.note-item"
	selSignedIn    = ".main-container .user .link-wrapper .channel"
	selLoginDialog = ".login-container"
	selLoginCode   = ".login-container .qrcode-img"
	selSecondCode  = ".r-captcha-modal .qrcode-img"
	selNotice      = ".access-wrapper, .error-wrapper, .not-found-wrapper, .blocked-wrapper"
	selToast       = ".d-new-toast .d-toast-description"
)

// Searching.
const (
	selSearchBox    = "#search-input, .search-input textarea, #search-input-in-feeds textarea, input.search-input"
	selNoResults    = ".search-empty-wrapper"
	selFilterButton = "div.filter"
	selFilterPanel  = "div.filter-panel"
	// The same words appear outside the panel and in other groups.
	selFilterOptions = `xpath=//div[contains(@class,"filter-panel")]//div[contains(@class,"filters")][span[normalize-space()="%s"]]` +
		`//div[contains(concat(" ",@class," ")," tags ")]`
)

// A note's page.
const (
	selCommentScroller = ".note-scroller"
	selCommentsEnd     = ".end-container, .no-comments-text"
	selMoreReplies     = `xpath=//*[contains(concat(" ",@class," ")," show-more ")][contains(.,"展开")]`
	selAnyComment      = `[id^="comment-"]`
	selReplyButton     = "#comment-%s .right .interactions .reply"
	selCommentOpener   = "div.input-box div.content-edit span"
	selCommentInput    = "div.input-box div.content-edit p.content-input"
	selCommentSubmit   = "div.bottom button.submit"
	selLike            = ".interact-container .left .like-lottie"
	selFavorite        = ".interact-container .left .reds-icon.collect-icon"
)

// The publish form.
const (
	selUploadArea   = "div.upload-content"
	selCreatorTab   = "div.creator-tab"
	selFirstUpload  = ".upload-input"
	selFileInput    = "input[type=file]"
	selImagePreview = ".img-preview-area .pr"
	selVideoPreview = ".preview-new"
	selGuideClose   = "button.feature-guide__close"
	selTitle        = `input[placeholder*="填写标题"], div.d-input input`
	selBody         = "div[role=textbox][contenteditable=true], div.tiptap, div.ql-editor"
	selTopic        = "a, [contenteditable=false], [data-topic]" // inside the body
	selTopicOption  = "#creator-editor-topic-container .item"
	selTopicName    = selTopicOption + " .name"
	selTooLong      = "div.title-container div.max_suffix, div.edit-container div.length-error"
	selScheduleOn   = ".post-time-wrapper .d-switch"
	selScheduleTime = ".date-picker-container input, .d-datepicker-input-filter input.d-text"
	selVisibility   = "div.permission-card-wrapper div.d-select-content"
	selOption       = "div.d-options-wrapper div.d-grid-item div.custom-option"
	selOriginal     = `xpath=//div[contains(@class,"custom-switch-card")][contains(.,"原创声明")]` +
		`//div[contains(concat(" ",@class," ")," d-switch ")]`
	selOriginalState = selOriginal + "//input"
	selOriginalAgree = "div.footer div.d-checkbox"
	selOriginalOK    = `xpath=//button[contains(@class,"custom-button")][contains(.,"声明原创")]`
	selDeclaration   = `xpath=//*[text()[normalize-space()="添加内容类型声明"]]`
	selAIOption      = `xpath=//*[text()[normalize-space()="笔记含AI合成内容"]]`
	selAIDeclared    = selAIOption + `[not(ancestor::*[contains(@class,"d-options-wrapper")])]`
	selPublishHost   = "xhs-publish-btn"
	// The first is inside the host's closed shadow root, where only the driver can reach it.
	selPublishButton = "button.ce-btn.bg-red, .publish-page-publish-btn button.bg-red"
	selSaveButton    = "text=暂存离开"
)

// draftDatabases matches the names of the IndexedDB databases that hold drafts.
const draftDatabases = "draft"

// The notifications.
const selNotificationTab = ".reds-tab-item"

// sampleKeyword is what the doctor searches for.
const sampleKeyword = "咖啡"

// The creator site's list of notes.
const (
	selManagedNote    = ".note-card[data-impression], div.note[data-impression]"
	selAnyManagedNote = `[data-impression*="noteId"], .note-card`
	selManagedTitle   = ".note-card__title, div.note .title"
	selManagedTime    = ".note-card__time, div.note .time"
)

// Words that the pages show.
const (
	textImageTab     = "上传图文"
	textVideoTab     = "上传视频"
	textUploading    = "上传中"
	textUploaded     = "上传成功"
	textFailed       = "失败"
	textSucceeded    = "成功"
	textScheduled    = "定时发布"
	textTopicMark    = "[话题]"
	textSignInFirst  = "登录后查看"
	textVerification = "安全验证"
	textScanToView   = "扫码查看"
	textRestricted   = "安全限制"
	textBadLink      = "访问链接异常"
)

// Paths of pages, and the ends of the paths that they call.
const (
	pathHome          = "/explore"
	pathLogin         = "/login"
	pathSearch        = "/search_result"
	pathProfile       = "/user/profile/"
	pathNotifications = "/notification"
	pathCaptcha       = "/website-login/captcha"
	pathBlocked       = "/website-login/error"
	pathMissing       = "/404"
	pathPublish       = "/publish/publish"
	pathNoteManager   = "/new/note-manager"
	pathCreatorLogin  = "/login?source=official"

	apiMainSite      = "/api/sns/web/"
	apiComment       = "/comment/post"
	apiLike          = "/note/like"
	apiUnlike        = "/note/dislike"
	apiFavorite      = "/note/collect"
	apiUnfavorite    = "/note/uncollect"
	apiUnread        = "/unread_count"
	apiNotifications = "/you/"
	apiPublish       = "/web_api/sns/v2/note"
)
