package chat

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
)

const (
	startTimeout = time.Minute
	// An engine that has not ended its turn this long after an interrupt is ended.
	interruptTimeout = 10 * time.Second
	// An idle engine is ended after this long. The next message resumes it.
	engineIdleTimeout = 5 * time.Minute
)

// A Launcher is the program, the environment and the MCP server that an engine is started with.
type Launcher struct {
	Program string
	Env     []string
	Server  engine.Server
	// Unasked are the tools that need no approval, since the writes that they cause are held.
	Unasked []string
}

// A Conversation is a timeline, and at times an engine that adds to it.
type Conversation struct {
	service *Service
	archive archive

	mu      sync.Mutex
	changed chan struct{} // closed and replaced at every change
	header  Header
	items   []Item
	gone    error // why it takes no more messages
	run     *run
	over    chan struct{} // closed when the latest run has ended
	turn    turnItems
	timer   *time.Timer // ends the run
}

// turnItems maps the engine's ids to indexes of items, for the message that is being answered.
type turnItems struct {
	passages, calls map[string]int
	questions       map[int]string
	// held has the writes that were put to the person, by their ids.
	held map[string]int
	// after is the revision before the message.
	after   int64
	unasked []string
}

// Header returns how the conversation stands.
func (c *Conversation) Header() Header {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.header
}

// Image returns one of those that items name.
func (c *Conversation) Image(name string) (command.Image, error) { return c.archive.image(name) }

// touch marks a change, to the items at those indexes. The caller holds c.mu, as for every method that does not lock it.
func (c *Conversation) touch(indexes ...int) {
	// From the clock, so that revisions which were seen but not saved before a crash are not given out again.
	c.header.Revision = max(c.header.Revision+1, time.Now().UnixMicro())
	for _, index := range indexes {
		c.items[index].Revision = c.header.Revision
	}
	if c.header.State != Idle {
		c.header.State = map[bool]string{true: Asking, false: Working}[len(c.turn.questions) > 0]
	}
	close(c.changed)
	c.changed = make(chan struct{})
}

func (c *Conversation) add(item Item) (index int) {
	item.ID = len(c.items) + 1
	c.items = append(c.items, item)
	c.touch(item.ID - 1)
	return item.ID - 1
}

func (c *Conversation) save() {
	c.header.Updated = time.Now().UTC()
	if err := c.archive.save(c.header, c.items); err != nil {
		c.service.Logger.Error("a conversation was not saved", "id", c.header.ID, "error", err)
		c.warn("this conversation could not be saved: " + errcode.From(err).Message)
	}
}

func (c *Conversation) admits(setup Setup) error {
	switch {
	case c.gone != nil:
		return c.gone
	case c.header.State != Idle:
		return errcode.Errorf(errcode.Busy, "the agent is still at work on the last message; wait, or stop it with %s",
			command.Mention("chat stop"))
	case len(c.items) >= maxItems:
		return errcode.Invalid("the conversation has reached the limit of %d entries; begin a new one", maxItems)
	case c.header.Thread != "" && (setup.Engine != c.header.Engine || setup.Folder != c.header.Folder):
		return errcode.Invalid("a conversation keeps its engine and its folder; begin a new one to change them")
	}
	return setup.check()
}

func (c *Conversation) send(setup Setup, message Message, launcher Launcher) (before int64, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.admits(setup); err != nil {
		return 0, err
	}
	if err := message.check(); err != nil {
		return 0, err
	}
	if message.Changes != nil && setup.Folder == "" {
		return 0, errcode.Invalid("to change the code, the agent needs the project's folder; choose it for a new conversation")
	}
	item := Item{Kind: FromPerson, Text: message.Text, Tab: message.Tab, NoTab: message.NoTab, Changes: message.Changes}
	for _, image := range message.Images {
		name, err := c.archive.saveImage(image)
		if err != nil {
			return 0, err
		}
		item.Images = append(item.Images, name)
	}
	before = c.header.Revision
	c.header.Setup, c.header.Title, c.header.State = setup, cmp.Or(c.header.Title, message.title()), Working
	if changes := message.Changes; changes != nil && !slices.Contains(c.header.Sites, changes.Site) {
		c.header.Sites = append(slices.Clip(c.header.Sites), changes.Site)
	}
	c.turn = turnItems{map[string]int{}, map[string]int{}, map[int]string{}, map[string]int{}, before, launcher.Unasked}
	c.add(item)
	c.save()
	c.endRunAfter(0)
	if settings := fmt.Sprint(setup, launcher); c.run == nil || c.run.settings != settings {
		c.start(settings, launcher, message.forEngine())
	} else {
		c.run.Send(message.forEngine())
	}
	return before, nil
}

func (c *Conversation) close(why error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.gone = why
	c.endRun()
	c.endTurn(engine.Ended{Err: errCutOff})
	c.endRunAfter(0)
	c.touch()
}

// Interrupt asks for the turn to end, and returns the revision before that.
func (c *Conversation) Interrupt() (before int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before = c.header.Revision
	switch {
	case c.header.State == Idle:
	case c.run.Engine == nil:
		c.endRun()
		c.endTurn(engine.Ended{Interrupted: true})
	default:
		c.run.Interrupt()
		c.endRunAfter(interruptTimeout)
	}
	return before
}

// An Answer is what the person says to a call that waits.
type Answer struct {
	// Item is the call's, or 0 if only one waits.
	Item  int
	Allow bool
	// Always allows one of deckhand's tools for the rest of the conversation, or a held write's kind for the session.
	Always bool
	Front  command.Front
	Reason string
}

// Answer returns the call that was answered, and the revision before that.
func (c *Conversation) Answer(answer Answer) (answered Tool, before int64, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	index := answer.Item - 1
	if answer.Item == 0 && len(c.turn.questions) > 1 {
		return Tool{}, 0, errcode.Errorf(errcode.Ambiguous, "several calls wait for an answer; give the number of one, from %s",
			command.Mention("chat show"))
	} else if answer.Item == 0 {
		for index = range c.turn.questions {
			break
		}
	}
	if _, waits := c.turn.questions[index]; !waits {
		return Tool{}, 0, errcode.Errorf(errcode.NotFound, "no such call waits for an answer; %s shows how things stand",
			command.Mention("chat show"))
	}
	answered, before = c.items[index].Tool, c.header.Revision
	if c.isHeld(index) {
		return answered, before, c.answerHeld(index, answer)
	}
	if answer.Always {
		if !answered.Ours {
			return Tool{}, 0, errcode.Invalid("only deckhand's own tools can be allowed for good; " +
				"for the engine's, choose other permissions with the next message")
		}
		c.header.Allowed = append(slices.Clip(c.header.Allowed), answered.Name)
	}
	c.answer(index, answer.Allow, answer.Reason)
	return answered, before, nil
}

func (c *Conversation) answer(index int, allow bool, reason string) {
	item := &c.items[index]
	c.run.Answer(c.turn.questions[index], allow, cmp.Or(reason, "The person denied this."))
	delete(c.turn.questions, index)
	item.Tool.Reason = truncate(reason, maxOutputBytes)
	item.setStatus(map[bool]string{true: Running, false: Denied}[allow])
	c.touch(index)
}
