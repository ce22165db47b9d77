package admin

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/policy"
	"github.com/deckhand/deckhand/internal/session/pool"
)

type loginParams struct {
	URL           string `json:"url" is:"required" help:"the page to sign in at"`
	CloseSessions bool   `json:"close_sessions" help:"close the sessions that use the profile, without asking"`
}

type login struct {
	manager *session.Manager
	// reach connects to the daemon.
	reach func(command.Client) (command.Connection, error)
}

// Login declares `deckhand login`.
func Login(manager *session.Manager, reach func(command.Client) (command.Connection, error)) *command.Command {
	return command.Define(command.Spec{
		Name: "login", Topic: topic, Args: "url", Effect: command.Write, Local: true, Timeout: -1,
		Summary: "Sign in by hand, in an ordinary window, for the agents that use the profile.",
		Details: "The browser has no debugging connection, so sites that refuse one let you in. The command returns when you close it. " +
			"With no display, it opens the page in a session and gives a link to Live.",
		Examples: []string{"login accounts.google.com", "login shop.example --profile work"},
	}, login{manager, reach}.run)
}

func (l login) run(ctx context.Context, call *command.Call, p loginParams) (command.Told, error) {
	settings := call.Client.Settings
	if settings.Isolated || settings.CDP+settings.Grid != "" {
		return command.Told{}, errcode.Invalid("login opens a profile in a browser on this machine; leave out --isolated, --cdp and --grid")
	}
	address, err := policy.Address(call.Client, p.URL)
	if err != nil {
		return command.Told{}, err
	}
	if !browser.HasDisplay(settings.Display) {
		return l.throughLive(ctx, call, address)
	}
	if !settings.IsExplicit("allowed_domains") {
		settings.AllowedDomains = nil // they confine agents, and a sign-in often leads through other sites
	}
	name := cmp.Or(settings.Profile, session.NameOf(call.Client))
	show := func() error {
		request := pool.Request{Profile: name, Network: policy.Network{Settings: &settings, Via: l.refuseVia}}
		return l.manager.Pools.ShowWindow(ctx, request, address, func() {
			fmt.Fprintln(call.Terminal.Err, "sign in, and then quit that browser")
		})
	}
	err = show()
	if errcode.Of(err) == errcode.Busy {
		if err := l.closeSessions(ctx, call, name, p.CloseSessions); err != nil {
			return command.Told{}, err
		}
		err = show()
	}
	if err != nil {
		return command.Told{}, err
	}
	state, _, err := l.manager.Pools.Profiles.Read(name)
	return command.Tell(fmt.Sprintf("the profile %q now holds %s", name, contentOf(state)), "ok", true, "name", name), err
}

func (login) refuseVia(string) (proxy.DialFunc, error) { return nil, pool.ErrWindowRoute }

// closeSessions ends the daemon's sessions of a profile, if the person agrees.
func (l login) closeSessions(ctx context.Context, call *command.Call, profile string, agreed bool) error {
	daemon, err := l.reach(*call.Client)
	if err != nil {
		return err
	}
	defer daemon.Close()
	reply := daemon.Call(ctx, command.Request{Name: "session list", WantsData: true})
	if reply.Err != nil {
		return reply.Err
	}
	var listed struct{ Sessions []sessionInfo }
	if err := json.Unmarshal(reply.Data, &listed); err != nil {
		return err
	}
	users := slices.DeleteFunc(listed.Sessions, func(s sessionInfo) bool { return s.Profile != profile })
	if len(users) == 0 {
		return nil // another process has it, as the next attempt says
	}
	var names []string
	for _, s := range users {
		names = append(names, cmp.Or(s.Name, "an agent's own"))
	}
	inUse := fmt.Sprintf("the profile %q is in use by %s (%s)", profile, textfmt.Count(len(users), "session"), strings.Join(names, ", "))
	if !agreed && !confirm(call.Terminal, inUse+". Close them, with their tabs?") {
		return errcode.Errorf(errcode.Busy, "%s; add --close-sessions to close them, with their tabs", inUse)
	}
	for _, s := range users {
		if reply := daemon.Call(ctx, requestFor("live close", "id", s.ID)); reply.Err != nil && reply.Err.Code != errcode.NotFound {
			return reply.Err
		}
	}
	return nil
}

// confirm is false without a terminal.
func confirm(terminal *command.Terminal, question string) bool {
	if file, is := terminal.In.(*os.File); !is || !term.IsTerminal(int(file.Fd())) {
		return false
	}
	fmt.Fprint(terminal.Err, question+" [y/N] ")
	answer, _ := bufio.NewReader(terminal.In).ReadString('\n') // no answer is a no
	return strings.HasPrefix(strings.ToLower(answer), "y")
}

func requestFor(name, param, value string) command.Request {
	args, _ := textfmt.JSON(map[string]string{param: value}) // strings
	return command.Request{Name: name, Args: args}
}

func (l login) throughLive(ctx context.Context, call *command.Call, address string) (command.Told, error) {
	daemon, err := l.reach(*call.Client)
	if err != nil {
		return command.Told{}, err
	}
	defer daemon.Close()
	if reply := daemon.Call(ctx, requestFor("new-tab", "url", address)); reply.Err != nil {
		return command.Told{}, reply.Err
	}
	link := daemon.Call(ctx, command.Request{Name: "ui link"})
	if link.Err != nil {
		return command.Told{}, link.Err
	}
	return command.Tell(fmt.Sprintf("there is no display, so the page is open in the session %q. "+
		"That browser is being debugged, which some sites refuse. Sign in through Live; this link works once:\n%s",
		session.NameOf(call.Client), link.Text), "url", link.Text), nil
}
