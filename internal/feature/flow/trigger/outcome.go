package trigger

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/notify"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

const (
	outcomesFile = "trigger-outcomes.json"
	// Desktop is the value of Notify that shows a notification on the person's screen.
	Desktop       = "desktop"
	notifyTimeout = 10 * time.Second
)

// An Event is what a notification says of a run.
type Event struct {
	Trigger string          `json:"trigger"`
	Run     string          `json:"run"`
	Outcome flow.Status     `json:"outcome"`
	Outputs json.RawMessage `json:"outputs"`
	Error   string          `json:"error"`
	// Change is failing, recovered or outputs.
	Change string `json:"change"`
}

// An Outcome is how a trigger's last run ended.
type Outcome struct {
	Run    string      `json:"run"`
	Status flow.Status `json:"status"`
	At     time.Time   `json:"at"`
	Error  string      `json:"error,omitempty"`
	// Undelivered is why the last notification failed. The next run tries again.
	Undelivered string `json:"undelivered,omitempty"`
	// Known is what the receiver knows: that runs fail, or else a digest of their outputs.
	Known string `json:"known,omitempty"`
}

type outcomes struct {
	Version  int                `json:"version"`
	Triggers map[string]Outcome `json:"triggers"`
}

// Outcomes returns the last of each trigger that has fired.
func Outcomes(home store.Home) (map[string]Outcome, error) {
	stored := outcomes{Triggers: map[string]Outcome{}}
	_, err := store.ReadJSON(home.Path("flows", outcomesFile), formatVersion, &stored)
	return stored.Triggers, err
}

// SetOutcome stores a trigger's last outcome, or with nil, forgets it.
func SetOutcome(home store.Home, name string, outcome *Outcome) error {
	return home.Locked(outcomesFile, func() error {
		all, err := Outcomes(home)
		if _, has := all[name]; err != nil || outcome == nil && !has {
			return err
		}
		delete(all, name)
		if outcome != nil {
			all[name] = *outcome
		}
		return store.WriteJSON(home.Path("flows", outcomesFile), outcomes{formatVersion, all})
	})
}

// CheckNotify refuses what is neither Desktop nor a web address.
func CheckNotify(target string) error {
	address, err := url.Parse(target)
	if target == "" || target == Desktop || err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https") {
		return nil
	}
	return errcode.Invalid("notify must be desktop, or a URL that begins with https:// or http://")
}

// Conclude stores a run's outcome, and notifies if runs have begun to fail, have recovered, or give other outputs.
func (t Trigger) Conclude(ctx context.Context, home store.Home, event Event) error {
	all, err := Outcomes(home)
	if err != nil {
		return err
	}
	const failing = "failing"
	known, now := all[event.Trigger].Known, failing
	if event.Outcome == flow.Succeeded {
		now = fmt.Sprintf("%.8x", sha256.Sum256(event.Outputs))
	}
	switch {
	case now == known:
	case now == failing:
		event.Change = failing
	case known == failing:
		event.Change = "recovered"
	case known != "":
		event.Change = "outputs"
	}
	outcome := Outcome{Run: event.Run, Status: event.Outcome, At: time.Now().UTC(), Error: event.Error, Known: now}
	if event.Change != "" && t.Notify != "" {
		if err := t.notify(ctx, event); err != nil {
			outcome.Known, outcome.Undelivered = known, err.Error()
		}
	}
	return SetOutcome(home, event.Trigger, &outcome)
}

func (t Trigger) notify(ctx context.Context, event Event) error {
	if t.Notify == Desktop {
		words := map[string]string{"failing": "has failed", "recovered": "works again", "outputs": "has other outputs"}
		body := textfmt.Shorten(event.Error+string(event.Outputs), 300)
		return notify.Send(event.Trigger+" "+words[event.Change], cmp.Or(body, event.Run), t.Settings.Display)
	}
	ctx, cancel := context.WithTimeout(ctx, notifyTimeout)
	defer cancel()
	body, err := textfmt.JSON(event)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.Notify, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the address, which may hold a token
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("it was answered with HTTP %d", response.StatusCode)
	}
	return nil
}
