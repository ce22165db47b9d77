// Package admin declares the commands that only a person may run: settings, secrets, sessions and profiles.
package admin

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const topic = "Manage"

// xbrowser's name for the opposite of "headed".
const headlessKey = "browser.headless"

type keyParams struct {
	Key string `json:"key" is:"required" help:"a setting; see deckhand help settings"`
}

type setParams struct {
	keyParams
	Value string `json:"value" is:"required,private" help:"its new value"`
}

func (p keyParams) find() (key config.Key, inverted bool, err error) {
	name := p.Key
	inverted = name == headlessKey || name == "headless"
	if inverted {
		name = "headed"
	}
	key, found := config.FindKey(name)
	if !found {
		return key, false, errcode.Invalid("%v", config.UnknownKey(name))
	}
	return key, inverted, nil
}

type setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (s setting) Text() string { return cmp.Or(s.Value, "(not set)") }

type changedSetting struct{ setting }

func (s changedSetting) Text() string { return s.Key + " = " + s.setting.Text() }

type settingList map[string]string

func (l settingList) Text() string {
	var lines []string
	for key, value := range l {
		lines = append(lines, changedSetting{setting{key, value}}.Text())
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func shown(key config.Key, settings *config.Settings) string {
	if key.Name != "header" {
		return redact.Credentials(key.Format(settings))
	}
	var headers []string
	for _, text := range settings.Header {
		header, _ := config.ParseHeader(text) // checked when it was loaded
		value := "***"                        // any might be a token
		if _, name := secret.Split(header.Value); name != "" {
			value = header.Value
		}
		headers = append(headers, header.Domain+"="+header.Name+": "+value)
	}
	return strings.Join(headers, "; ")
}

// Config declares `deckhand config ...`.
func Config(home store.Home) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "config get", Args: "key", Topic: topic, Local: true,
			Summary: "Print the value that a setting has now.", Examples: []string{"config get viewport"},
		}, func(_ context.Context, call *command.Call, p keyParams) (setting, error) {
			key, inverted, err := p.find()
			if err != nil {
				return setting{}, err
			}
			if inverted {
				return setting{p.Key, strconv.FormatBool(!call.Client.Settings.Headed)}, nil
			}
			return setting{key.Name, shown(key, &call.Client.Settings)}, nil
		}),
		command.Define(command.Spec{
			Name: "config set", Args: "key value", Topic: topic, Local: true, AlsoInUI: true, IgnoresSettings: true, Effect: command.Write,
			Summary: "Store a setting in config.yaml, keeping the file's comments.", Examples: []string{"config set viewport 1440x900"},
		}, func(_ context.Context, call *command.Call, p setParams) (changedSetting, error) {
			return setConfig(home, call.Client.WorkDir, p)
		}),
		command.Define(command.Spec{
			Name: "config unset", Args: "key", Topic: topic, Local: true, IgnoresSettings: true, Effect: command.Write,
			Summary: "Remove a setting from config.yaml.", Examples: []string{"config unset viewport"},
		}, func(_ context.Context, _ *command.Call, p keyParams) (changedSetting, error) {
			key, _, err := p.find()
			if err != nil {
				return changedSetting{}, err
			}
			return changedSetting{setting{key.Name, key.Default}}, editConfig(home, func(file *config.File) error {
				file.Unset(key)
				return nil
			})
		}),
		command.Define(command.Spec{
			Name: "config list", Topic: topic, Local: true,
			Summary: "Print every setting with the value that it has now.", Examples: []string{"config list"},
		}, func(_ context.Context, call *command.Call, _ command.None) (settingList, error) {
			all := settingList{}
			for _, key := range config.Keys() {
				all[key.Name] = shown(key, &call.Client.Settings)
			}
			return all, nil
		}),
	}
}

func setConfig(home store.Home, workDir string, p setParams) (changedSetting, error) {
	key, inverted, err := p.find()
	if err != nil {
		return changedSetting{}, err
	}
	var settings config.Settings
	if err := key.Set(&settings, p.Value, workDir); err != nil {
		return changedSetting{}, errcode.Invalid("%s: %v", p.Key, err)
	}
	settings.Headed = settings.Headed != inverted
	return changedSetting{setting{key.Name, shown(key, &settings)}},
		editConfig(home, func(file *config.File) error { return file.Set(key, &settings) })
}

func editConfig(home store.Home, edit func(*config.File) error) error {
	return home.Locked("config", func() error {
		file, err := config.OpenHome(home)
		if err != nil {
			return errcode.Invalid("%v", err)
		}
		if err := edit(file); err != nil {
			return err
		}
		return file.Save()
	})
}
