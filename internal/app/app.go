// Package app is the one place where everything is wired together.
package app

import (
	"crypto/rand"
	"log/slog"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/base/keychain"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/middleware"
	"github.com/deckhand/deckhand/internal/daemon"
	"github.com/deckhand/deckhand/internal/daemon/client"
	"github.com/deckhand/deckhand/internal/feature/admin"
	"github.com/deckhand/deckhand/internal/feature/browser"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
	"github.com/deckhand/deckhand/internal/feature/chains"
	"github.com/deckhand/deckhand/internal/feature/chrome"
	"github.com/deckhand/deckhand/internal/feature/devtools"
	"github.com/deckhand/deckhand/internal/feature/live"
	"github.com/deckhand/deckhand/internal/feature/search"
	"github.com/deckhand/deckhand/internal/feature/setup"
	"github.com/deckhand/deckhand/internal/front/cli"
	"github.com/deckhand/deckhand/internal/front/mcp"
	"github.com/deckhand/deckhand/internal/front/ui"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const maxLogSize = 5 << 20

// An App is the registry, the pipeline and the subsystems behind them. Making one touches neither
// the disk nor a browser, so every process has one, if only to read the declarations.
type App struct {
	home       store.Home
	registry   command.Registry
	pipeline   command.Handler
	redactor   redact.Redactor
	secrets    *secret.Store
	logLevel   slog.LevelVar
	logger     *slog.Logger
	sessions   *session.Manager
	documents  document.Reader
	search     *search.Service
	ui         *ui.Server
	timeline   *live.Timeline
	subsystems []subsystem
	additions
	standalone bool
	closeOnce  sync.Once
}

// New wires an app for a home.
func New(home store.Home) (*App, error) {
	a := &App{home: home}
	log := &store.Log{Path: home.Path("deckhand.log"), Limit: maxLogSize}
	a.logger = slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: &a.logLevel, ReplaceAttr: a.redactor.Attr}))
	vault := &keychain.Vault{Home: home}
	secrets := secret.NewStore(vault, &a.redactor)
	a.secrets = secrets
	a.sessions = session.NewManager(session.Options{
		Home: home, Logger: a.logger, Vault: vault, Secrets: secrets, Redactor: &a.redactor, Via: a.via,
		Additions: a.newAdditions(), OwnChromeToolset: chrome.Grant, Describe: reply.Error,
	})
	a.search = search.New(home, secrets, a.logger)
	a.documents.CacheDir = home.Path("cache", "pdfium")
	a.timeline = &live.Timeline{Sessions: a.sessions}
	a.pipeline = middleware.Compose(command.Run,
		middleware.Audit(home, a.logger),
		middleware.RecoverPanics(a.logger),
		middleware.Validate,
		middleware.MaskLogins(&a.redactor),
		a.timeline.Stage,
		reply.Advise,
		middleware.Permit,
		a.finishDownloads,
		a.sessions.PauseTimeouts,
		middleware.Deadline,
		a.sessions.Stage,
		a.sessions.Remember,
		a.sessions.HoldWrites,
		reply.NoteHealed,
		a.search.Stage,
	)
	a.ui = a.newUI()
	a.subsystems = append(a.newSubsystems(), a.newChat()...)
	var further []*command.Command
	for _, part := range a.subsystems {
		further = append(further, part.Commands()...)
	}
	return a, a.registry.Add(slices.Concat(
		browser.Commands(home, secrets, &a.documents),
		chains.Commands(&a.registry),
		devtools.Commands(home),
		further,
		admin.Sessions(a.sessions),
		[]*command.Command{admin.CDPURL(func() bool { return a.standalone })},
		admin.Profiles(a.sessions, a.search.ForgetProfile),
		admin.Secrets(secrets),
		[]*command.Command{mcp.Command(&a.registry, a.reach), a.serveCommand(), a.doctorCommand(), admin.Login(a.sessions, a.reachDaemon)},
		a.uiCommands(),
		admin.Config(home),
		setup.Install(home, &a.registry, a.serverVariables),
		setup.Browser(home),
		setup.Extension(home, extensionBundle()),
		setup.ExtensionNames(home),
		daemon.Commands(home, a, a.logger),
		cli.Commands(&a.registry),
	)...)
}

// Registry holds every command.
func (a *App) Registry() *command.Registry { return &a.registry }

// Sessions owns the browsers.
func (a *App) Sessions() *session.Manager { return a.sessions }

// Home is where the app stores things.
func (a *App) Home() store.Home { return a.home }

// Sections lists the keys of config.yaml that subsystems read for themselves.
func (a *App) Sections() []string {
	var sections []string
	for _, part := range a.subsystems {
		sections = append(sections, part.Sections()...)
	}
	return sections
}

// Open implements cli.App.
func (a *App) Open(identity command.Client, local, standalone bool) (command.Connection, error) {
	a.standalone = standalone
	if standalone {
		a.home.Sweep()
	}
	_ = a.logLevel.UnmarshalText([]byte(identity.Settings.LogLevel)) // checked when it was loaded
	if local {
		return a.Connect(identity)
	}
	return a.reach(identity)
}

// reach connects a client to whichever process owns the browsers.
func (a *App) reach(identity command.Client) (command.Connection, error) {
	if err := a.check(&identity); err != nil {
		return nil, err
	}
	if a.standalone {
		return a.Connect(identity)
	}
	return &client.Client{Home: a.home, Identity: identity, Registry: &a.registry}, nil
}

func (a *App) check(identity *command.Client) error {
	for _, part := range a.subsystems {
		if err := part.Check(identity); err != nil {
			return err
		}
	}
	return nil
}

// Connect admits a client to the engine in this process.
func (a *App) Connect(identity command.Client) (command.Connection, error) {
	identity.Conversation = rand.Text()
	return &connection{app: a, client: &identity}, nil
}

// Busy reports whether anything would be lost by exiting.
func (a *App) Busy() bool {
	return a.sessions.Busy() || a.ui.Busy() || slices.ContainsFunc(a.subsystems, subsystem.Busy)
}

// Close ends everything that the app started. It may be called more than once.
func (a *App) Close() {
	a.closeOnce.Do(func() {
		a.ui.Close()
		a.sessions.Close()
		a.documents.Close()
		for _, part := range a.subsystems {
			part.Close()
		}
	})
}
