package chat

import (
	"slices"

	"github.com/deckhand/deckhand/internal/feature/chat/engine"
)

// A Held is a write of the agent's that waits for the person.
type Held struct {
	ID, Summary, Detail string
}

// ShowHeld puts the writes that wait now into the timeline, and settles those that have had their answer elsewhere.
// It reports whether the turn that began after that revision is still under way.
func (c *Conversation) ShowHeld(turn int64, waiting []Held) (isWorking bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.header.State == Idle || c.turn.after != turn {
		return false
	}
	for id, index := range c.turn.held {
		if _, asks := c.turn.questions[index]; asks && !slices.ContainsFunc(waiting, func(held Held) bool { return held.ID == id }) {
			delete(c.turn.questions, index)
			c.items[index].Tool.Output = "It was settled elsewhere."
			c.items[index].setStatus(Done)
			c.touch(index)
		}
	}
	for _, held := range waiting {
		if _, isShown := c.turn.held[held.ID]; isShown {
			continue
		}
		index := c.add(Item{Kind: ToolCall, Tool: Tool{
			Name: "held write", Ours: true, Class: engine.Run,
			Summary: truncate(held.Summary, maxSummaryBytes), Detail: truncate(held.Detail, maxDetailBytes),
		}})
		c.turn.held[held.ID], c.turn.questions[index] = index, held.ID
		c.items[index].setStatus(Asking)
		c.touch(index)
		c.save()
	}
	return true
}

func (c *Conversation) isHeld(index int) bool {
	at, is := c.turn.held[c.turn.questions[index]]
	return is && at == index
}

func (c *Conversation) answerHeld(index int, answer Answer) error {
	if err := c.service.AnswerHeld(c.turn.questions[index], answer); err != nil {
		return err
	}
	delete(c.turn.questions, index)
	c.items[index].setStatus(map[bool]string{true: Done, false: Denied}[answer.Allow])
	c.touch(index)
	return nil
}
