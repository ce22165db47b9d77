package command

// A Replay says how flows treat a command when they save it and when they run it, so that they need not know its name.
type Replay int

// The treatments. Each names the parameters that the command must have.
const (
	ReplayAsGiven Replay = iota
	// Navigates loads `url`, and is safe to repeat.
	Navigates
	// Clicks is Presses, and is saved as a check or an uncheck where it toggled a checkbox.
	Clicks
	// Presses sends input whose effect a saved flow checks.
	Presses
	// Fills enters `value`, `more` and `fields`, and is saved as a step for each field.
	Fills
	// Types enters `text`, which may be a password.
	Types
	// ChoosesTab takes a tab's `index`, which a flow counts among its own tabs.
	ChoosesTab
	// Waits changes nothing. Its selector may match any of several elements, and its `url` is a pattern.
	Waits
	// AnswersDialog is saved with the dialog's `message`.
	AnswersDialog
	// ReadsTable takes a selector for rows and `next`, and its result is an output of a saved flow.
	ReadsTable
	// ReadsText has its result under its own name, which is an output of a saved flow. With `file` it is not saved.
	ReadsText
	// CallsFunction takes `args` as JSON.
	CallsFunction
	// SetsCookie has a `value` that is never saved.
	SetsCookie
	// SetsStorage has a `value` that is not saved if `key` looks like a credential's.
	SetsStorage
	// SendsRequest has `headers` that are not saved if they hold a credential.
	SendsRequest
)
