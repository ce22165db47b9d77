package plugincmd

import (
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin"
	"github.com/deckhand/deckhand/internal/feature/plugin/builtin"
	"github.com/deckhand/deckhand/internal/feature/site"
)

// weibo declares the commands of the plugin that comes with deckhand. It runs as any other does, but needs no approval,
// and has its pace from the settings.
func (t *Toolset) weibo() []*command.Command {
	declared := builtin.Manifest()
	record := &plugin.Record{Name: builtin.Name, Digest: builtin.Name, Granted: declared.Asks}
	added := site.Site{Name: builtin.Name, Title: "Sites"}
	return t.declare(added, runner{Toolset: t, record: record, site: declared.Sites[0], bundle: builtin.Bundle, isBuiltIn: true})
}
