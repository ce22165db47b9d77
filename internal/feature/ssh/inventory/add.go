package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/feature/ssh/openssh"
)

// A NewHost is what a person gives to add one.
type NewHost struct{ ID, Destination, Key, Group, Jump, Description string }

// AddHost writes a host into the overlay, or else the home's config.yaml. If the host could not be used, the file is put back.
func AddHost(home store.Home, overlay string, added NewHost) (host *Host, _ error) {
	entry, err := added.node(NewSources(os.Getenv))
	if err != nil {
		return nil, err
	}
	path := cmp.Or(overlay, home.Path("config.yaml"))
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	err = home.Locked("config", func() error {
		before, err := os.ReadFile(path)
		isNew := errors.Is(err, fs.ErrNotExist)
		if err != nil && !isNew {
			return err
		}
		text, err := textfile.Decode(before)
		if err == nil {
			text, err = withHost(text, entry)
		}
		if err == nil {
			err = store.WriteFile(path, []byte(text))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		host, err = loadHost(home, overlay, added.ID)
		switch {
		case err == nil:
			return nil
		case isNew:
			return errors.Join(err, os.Remove(path))
		}
		return errors.Join(err, store.WriteFile(path, before))
	})
	return host, err
}

func loadHost(home store.Home, overlay, id string) (*Host, error) {
	inv, err := Load(home, overlay, NewSources(os.Getenv))
	if err != nil {
		return nil, err
	}
	host := inv.Host(id)
	if host == nil {
		return nil, errors.New("the file is laid out so that the host has no effect; add it by hand")
	}
	if host.Endpoint.ConfigErr != nil {
		return nil, host.Endpoint.ConfigErr
	}
	return host, nil
}

func (h NewHost) node(sources *Sources) (*yaml.Node, error) {
	if !regexp.MustCompile(`^[\pL\pN_][\pL\pN_.-]{0,63}$`).MatchString(h.ID) {
		return nil, errors.New("an id is up to 64 letters, digits, dots, dashes and underscores")
	}
	user, addr, alias := "", strings.TrimPrefix(h.Destination, "ssh://"), ""
	if at := strings.LastIndex(addr, "@"); at >= 0 {
		user, addr = addr[:at], addr[at+1:]
	}
	name, port := SplitAddr(addr)
	if h.Destination != "" && !regexp.MustCompile(`^[\pL\pN_:][\pL\pN_.:%-]*$`).MatchString(name) {
		return nil, fmt.Errorf("%.80q is not USER@HOST[:PORT]", h.Destination)
	}
	// As for ssh, what ~/.ssh/config says of the name holds.
	if entry, err := openssh.Lookup(sources, sources.UserHome(), name); name != "" && err == nil && entry.SetsLogin() {
		alias, addr = name, strings.TrimSuffix(":"+port, ":")
	}
	if h.Key != "" {
		if _, err := os.Stat(h.Key); err != nil {
			return nil, fmt.Errorf("the key %s: %w", h.Key, textfile.Cause(err))
		}
	}
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, pair := range [][2]string{
		{"id", h.ID}, {"ssh_config_host", alias}, {"addr", addr}, {"user", user}, {"private_key_path", h.Key},
		{"proxy_jump", h.Jump}, {"security_group", h.Group}, {"description", h.Description},
	} {
		if pair[1] != "" {
			node.Content = append(node.Content, scalar(pair[0]), scalar(pair[1]))
		}
	}
	return node, nil
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// withHost adds lines where it can, which leaves the rest of the file as its owner wrote it. Otherwise it writes the file anew.
func withHost(text string, entry *yaml.Node) (string, error) {
	document, err := config.ParseYAML(text)
	if err != nil {
		return "", err
	}
	item, err := encode(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{entry}})
	if err != nil {
		return "", err
	}
	if text != "" {
		text = strings.TrimSuffix(text, "\n") + "\n"
	}
	if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
		return text + "ssh_hosts:\n" + indent(item, 2), nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return "", errors.New("it is not a map of settings")
	}
	key, inBlocks := indexOfKey(root, "ssh_hosts"), root.Style&yaml.FlowStyle == 0
	if key < 0 && inBlocks {
		return text + "\nssh_hosts:\n" + indent(item, 2), nil
	}
	if key < 0 {
		key, root.Content = len(root.Content), append(root.Content, scalar("ssh_hosts"), &yaml.Node{Kind: yaml.SequenceNode})
	}
	list := root.Content[key+1]
	if inBlocks && list.Kind == yaml.SequenceNode && list.Style&yaml.FlowStyle == 0 {
		return insertItem(text, root.Content[key].Line, item), nil
	}
	root.Content[key].LineComment = cmp.Or(root.Content[key].LineComment, list.LineComment)
	root.Content[key+1] = &yaml.Node{Kind: yaml.SequenceNode, Content: append(entries(list), entry)}
	return encode(&document)
}

func indexOfKey(mapping *yaml.Node, name string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// insertItem puts an item after the last line of the block list whose key is on keyLine.
func insertItem(text string, keyLine int, item string) string {
	lines, end, column := strings.SplitAfter(text, "\n"), keyLine, -1
	for i := keyLine; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " ")
		if strings.TrimSpace(content) == "" || content[0] == '#' {
			continue
		}
		if content == lines[i] && (content[0] != '-' || strings.HasPrefix(content, "---")) {
			break
		}
		if column < 0 {
			column = len(lines[i]) - len(content)
		}
		end = i + 1
	}
	return strings.Join(slices.Insert(lines, end, indent(item, max(column, 0))), "")
}

func indent(text string, columns int) (indented string) {
	for line := range strings.Lines(text) {
		indented += strings.Repeat(" ", columns) + line
	}
	return indented
}

func encode(node *yaml.Node) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return out.String(), err
}
