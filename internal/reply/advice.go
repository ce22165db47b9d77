// Package reply turns the driver's results into the words that a person or a model reads.
package reply

import (
	"context"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// An advice follows a failure's cause. Its format takes the mention of its command.
type advice struct{ format, command string }

// adviceFor is the one place below the features where commands are named.
func adviceFor(remedy errcode.Remedy) advice {
	return map[errcode.Remedy]advice{
		errcode.TakeSnapshot:     {"; look again with %s", "snapshot"},
		errcode.SeeElements:      {"; %s shows what is there", "snapshot"},
		errcode.SeeRefs:          {"; %s shows the numbers", "snapshot"},
		errcode.CheckPage:        {"; check with %s", "snapshot"},
		errcode.CheckBeforeRetry: {"; check with %s before trying again", "snapshot"},
		errcode.ListTabs:         {"; %s lists the others", "tabs"},
		errcode.SwitchTab:        {"; go there with %s", "switch-tab"},
		errcode.WaitOrLeave:      {"; use %s, or go elsewhere", "wait"},
		errcode.WaitForContent:   {"; %s can wait for its text", "wait"},
		errcode.LeavePage:        {". %s leaves it", "goto"},
		errcode.StopScript:       {"; %s stops it", "goto"},
		errcode.UseScript:        {"; %s can still reach them", "eval"},
		errcode.AnswerDialog:     {"; answer it with %s", "dialog"},
		errcode.ClickDrawnDialog: {"; a dialog that the page draws itself is answered with %s", "click"},
		errcode.UseClick:         {"; use %s", "click"},
		errcode.UseFill:          {"; use %s", "fill"},
		errcode.UseFillForText:   {". For text, use %s", "fill"},
		errcode.UseUpload:        {"; use %s", "upload"},
		errcode.GiveFiles:        {"; give it files with %s", "upload"},
		errcode.SeeChanges:       {"; %s shows them", "snapshot"},
		errcode.SeeMore:          {"for more, give %s an offset or find", "snapshot"},
		errcode.ReadFile:         {"; to read it, give %s its name as file", "text"},
		errcode.ReadFileRows:     {"; to read it, give %s its name as file", "table"},
		errcode.ReadPDF:          {"%s reads the PDF", "text"},
		errcode.SeePageTools:     {"; %s lists them", "page-tools"},
		errcode.CallPageTool:     {"call one with %s: its name, then its input as JSON", "page-tool"},
		errcode.EnterFrame:       {"; choose one with %s", "frame"},
		errcode.StartTrace:       {"; begin one with %s", "trace start"},
		errcode.StopTrace:        {"; end it with %s", "trace stop"},

		errcode.OpenPage:           {"; open one with %s", "goto"},
		errcode.ReopenPage:         {"; open it again with %s", "goto"},
		errcode.SeeTabs:            {"; %s lists them", "tabs"},
		errcode.CloseTabs:          {"; close some with %s", "close-tab"},
		errcode.CloseSession:       {"; close it with %s, or choose another with --session", "session close"},
		errcode.RunAsScript:        {"; run it with %s", "eval"},
		errcode.AskForLogin:        {"; %s asks them", "ask-person"},
		errcode.WaitForPerson:      {"; %s waits on, and " + command.Mention("live resume") + " ends the wait", "ask-person"},
		errcode.AddSecret:          {"; a person can add it with %s", "secret set"},
		errcode.RepairSecrets:      {", or delete it and use %s again", "secret set"},
		errcode.InstallExtension:   {", or set it up with %s", "extension install"},
		errcode.ListExtensions:     {"; %s shows a person which is which", "extension list"},
		errcode.UpdateExtension:    {"; a person can update it with %s", "extension install"},
		errcode.ReinstallExtension: {"; run %s", "extension install"},
	}[remedy]
}

func advise(remedy errcode.Remedy) string {
	advice := adviceFor(remedy)
	return fmt.Sprintf(advice.format, command.Mention(advice.command))
}

// WithAdvice words a failure's remedy into its message. err may be nil.
func WithAdvice(err error) error {
	if err == nil {
		return nil
	}
	failure := errcode.From(err)
	if failure.Remedy == 0 {
		return err
	}
	failure.Message, failure.Remedy = failure.Message+advise(failure.Remedy), 0
	return failure
}

// Error is a failure's message with its advice.
func Error(err error) string { return WithAdvice(err).Error() }

// Advise is the pipeline stage that words the remedy of a call's failure.
func Advise(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		result, err := next(ctx, call)
		return result, WithAdvice(err)
	}
}
