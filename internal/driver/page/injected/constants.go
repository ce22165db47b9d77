package injected

// The constants that Go and the scripts share. go generate writes them to src/constants.js, where LineField is LINE_FIELD.
// This file must have no imports.

// The bit flags of a snapshot line.
const (
	LineSurround = 1 << iota // in a header, a footer or navigation
	LineField
	LineBlocked // behind a modal dialog
	LineFrame
	LineLive
	LineModal
	LineOnWhite // a frame that is drawn on plain white
	LinePartial // a field whose line shows only a part of its value
	LineHovered // in a row, and shown only while the pointer is over that
)

// The bit flags for the kinds of event listener that an element has.
const (
	ListensClick = 1 << iota
	ListensHover
	ListensDrop
	ListensWheel
	ListensAll = 1<<iota - 1
)

// FrameMarker stands on both sides of a frame's element id in extracted text and HTML.
const FrameMarker = "\x00"

// TerminalEvent asks a terminal for its screen. The answer is an event of this name with "!" after it.
const TerminalEvent = "screenrequest"
