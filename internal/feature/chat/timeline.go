package chat

import (
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
)

// onEvent puts what an engine says into the timeline.
func (c *Conversation) onEvent(from *run, event engine.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.run != from {
		return
	}
	if exited, is := event.(engine.Exited); is {
		c.endRun()
		c.endTurn(engine.Ended{Err: exited.Err})
	}
	if asked, is := event.(engine.Asked); is && c.header.State == Idle && from.Engine != nil {
		from.Answer(asked.Question, false, "The turn is over, so nobody is there to ask.")
	}
	if c.header.State == Idle {
		return
	}
	switch e := event.(type) {
	case engine.Began:
		if e.Thread != c.header.Thread || e.Model != c.header.ModelUsed {
			c.header.Thread, c.header.ModelUsed = e.Thread, e.Model
			c.touch()
			c.save()
		}
	case engine.Said:
		c.said(e)
	case engine.Called:
		c.called(e.Call)
	case engine.Asked:
		if from.Engine != nil {
			c.asked(e)
		}
	case engine.Returned:
		c.returned(e)
	case engine.Warned:
		c.warn(e.Text)
	case engine.Ended:
		if e.Err != nil {
			c.endRun() // so that the next message finds a login that was made meanwhile
		}
		c.endTurn(e)
	}
}

func (c *Conversation) said(e engine.Said) {
	index, known := c.turn.passages[e.ID]
	if !known {
		if e.Text == "" {
			return
		}
		index = c.add(Item{Kind: FromAgent})
		c.turn.passages[e.ID] = index
	}
	if item := &c.items[index]; e.Whole {
		item.Text = truncate(e.Text, maxPassageBytes)
	} else if len(item.Text) < maxPassageBytes {
		item.Text += e.Text
	}
	c.touch(index)
}

func (c *Conversation) called(call engine.Call) (index int) {
	index, known := c.turn.calls[call.ID]
	if !known {
		index = c.add(Item{Kind: ToolCall, Tool: Tool{Name: "unknown", Class: engine.Run}})
		c.turn.calls[call.ID] = index
		c.items[index].setStatus(Running)
	}
	if tool := &c.items[index].Tool; call.Name != "" {
		tool.Name, tool.Ours, tool.Class = call.Name, call.Ours, call.Class
		tool.Summary, tool.Detail = truncate(call.Summary, maxSummaryBytes), truncate(call.Detail, maxDetailBytes)
		tool.setDiff(call.Diff)
		if call.Ours {
			tool.Class = c.service.ClassOf(call.Name)
		}
	}
	c.touch(index)
	return index
}

// asked answers by the conversation's permissions, or leaves that to the person.
func (c *Conversation) asked(e engine.Asked) {
	index := c.called(e.Call)
	item, setup := &c.items[index], c.header.Setup
	c.turn.questions[index] = e.Question
	switch tool := item.Tool; {
	case tool.Ours && tool.Class == engine.Search:
		c.answer(index, true, "")
	case !tool.Ours && setup.reach() == engine.DeckhandOnly:
		c.answer(index, false, "This conversation has no project folder, so only deckhand's tools may be used.")
	case setup.Permissions == ReadOnly:
		c.answer(index, false, "This conversation may only read.")
	case setup.Permissions == All, tool.Ours && slices.Contains(slices.Concat(c.header.Allowed, c.turn.unasked), tool.Name):
		c.answer(index, true, "")
	default:
		item.Tool.Reason = truncate(e.Reason, maxOutputBytes)
		item.setStatus(Asking)
		c.touch(index)
		c.save()
	}
}

func (c *Conversation) returned(e engine.Returned) {
	index, known := c.turn.calls[e.ID]
	if !known {
		return
	}
	item := &c.items[index]
	delete(c.turn.questions, index)
	switch item.Tool.Status {
	case Denied:
	case Asking: // the engine has taken its question back
		item.setStatus(Stopped)
	default:
		item.Tool.Output = truncate(e.Output, maxOutputBytes)
		item.setStatus(map[bool]string{true: Failed, false: Done}[e.Failed])
	}
	if e.Diff != "" {
		item.Tool.setDiff(e.Diff)
	}
	for _, image := range e.Images[:min(len(e.Images), MaxImages)] {
		if extensionOf(image.Data) == "" {
			continue
		}
		if name, err := c.archive.saveImage(image.Data); err == nil { // if the disk is full, the save below says so
			item.Images = append(slices.Clip(item.Images), name)
		}
	}
	c.touch(index)
	c.save()
}

// warn replaces a warning that nothing has followed, so that retries take one line.
func (c *Conversation) warn(text string) {
	text = truncate(text, maxOutputBytes)
	if last := len(c.items) - 1; last >= 0 && c.items[last].Kind == Notice && c.items[last].Severity == Warning {
		c.items[last].Text = text
		c.touch(last)
		return
	}
	c.add(Item{Kind: Notice, Severity: Warning, Text: text})
}

func (c *Conversation) endTurn(e engine.Ended) {
	if c.header.State == Idle {
		return
	}
	c.header.State, c.turn = Idle, turnItems{}
	for index := range c.items {
		if c.items[index].isOpen() {
			c.items[index].setStatus(Stopped)
			c.touch(index)
		}
	}
	if e.Err != nil {
		failure := errcode.From(e.Err)
		c.add(Item{Kind: Notice, Severity: Failure, Code: failure.Code, Text: failure.Message})
	} else if e.Interrupted {
		c.add(Item{Kind: Notice, Severity: Info, Code: errcode.Cancelled, Text: "stopped"})
	}
	used := &c.header.Usage
	used.Input, used.Output, used.Dollars = used.Input+e.Usage.Input, used.Output+e.Usage.Output, used.Dollars+e.Usage.Dollars
	c.touch()
	c.save()
	c.endRunAfter(engineIdleTimeout)
}
