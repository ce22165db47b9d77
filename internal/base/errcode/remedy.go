package errcode

// A Remedy is the step that gets a caller past a failure. The lower layers know no commands, so package reply words it.
type Remedy int

// The remedies. The zero value is none.
const (
	_ Remedy = iota
	TakeSnapshot
	SeeElements
	SeeRefs
	SeeChanges
	SeeMore
	CheckPage
	CheckBeforeRetry
	ListTabs
	SwitchTab
	WaitOrLeave
	WaitForContent
	LeavePage
	StopScript
	UseScript
	AnswerDialog
	ClickDrawnDialog
	UseClick
	UseFill
	UseFillForText
	UseUpload
	GiveFiles
	StartTrace
	StopTrace
	ReadFile
	ReadFileRows
	ReadPDF
	SeePageTools
	CallPageTool
	EnterFrame
	OpenPage
	ReopenPage
	SeeTabs
	CloseTabs
	CloseSession
	RunAsScript
	AskForLogin
	WaitForPerson
	AddSecret
	RepairSecrets
	InstallExtension
	UpdateExtension
	ReinstallExtension
	ListExtensions
)

// Suggest returns err with a remedy.
func Suggest(remedy Remedy, err error) error {
	failure := From(err)
	failure.Remedy = remedy
	return failure
}
