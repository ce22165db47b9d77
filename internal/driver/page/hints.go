package page

import (
	"context"
	"maps"
	"slices"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// Each node costs a command, so a page with more listeners than this is learnt over several looks.
const mostNodesLearnt = 4000

// listenerKind returns the flag for a type of event, or 0.
func listenerKind(event string) int {
	switch event {
	case "click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu":
		return injected.ListensClick
	case "mouseenter", "mouseover", "pointerenter", "pointerover":
		return injected.ListensHover
	case "drop":
		return injected.ListensDrop
	case "wheel", "mousewheel":
		return injected.ListensWheel
	}
	return 0
}

// learnListeners tells the agent which elements react to the mouse, which no script can find out.
func (d *document) learnListeners(ctx context.Context) error {
	a, err := d.install(ctx)
	if err != nil || a.document == "" {
		return err
	}
	var answer struct {
		Listeners []struct {
			Type          string
			BackendNodeID int
		}
	}
	if err := d.command(ctx, "DOMDebugger.getEventListeners", cdp.Params{"objectId": a.document, "depth": -1, "pierce": true}, &answer); err != nil {
		return d.gone(ctx, err)
	}
	now := map[int]int{}
	for _, listener := range answer.Listeners {
		if kind := listenerKind(listener.Type); kind != 0 {
			now[listener.BackendNodeID] |= kind
		}
	}
	news := map[int]int{}
	for node, kinds := range now {
		if d.listeners[node] != kinds && len(news) < mostNodesLearnt {
			news[node] = kinds
		}
	}
	maps.DeleteFunc(d.listeners, func(node, _ int) bool { return now[node] == 0 })
	if len(news) == 0 {
		return nil
	}
	defer d.release()
	args, err := d.lesson(ctx, news)
	if err == nil {
		d.tell("learn", args...) // whatever is asked next comes after it
		maps.Copy(d.listeners, news)
	}
	return err
}

// learnClosedRoots probes the elements that the last walk suspected, and reports whether it found any.
func (d *document) learnClosedRoots(ctx context.Context) (matters bool, err error) {
	suspects, err := d.invoke(ctx, "takeSuspects", nil, cdp.Params{"objectGroup": d.passing(), "serializationOptions": cdp.Params{
		"serialization": "deep", "maxDepth": 1, "additionalParameters": cdp.Params{"maxNodeDepth": 0},
	}})
	if err != nil || suspects.DeepSerializedValue == nil {
		return false, err
	}
	defer d.release()
	var nodes []struct {
		Value struct {
			ShadowRoot *struct{ Value struct{ BackendNodeID int } }
		}
	}
	if err := cdp.Decode(suspects.DeepSerializedValue.Value, &nodes); err != nil {
		return false, err
	}
	roots := map[int]int{}
	for _, node := range nodes {
		if root := node.Value.ShadowRoot; root != nil {
			roots[root.Value.BackendNodeID] = 0
		}
	}
	if len(roots) == 0 {
		return false, nil
	}
	args, err := d.lesson(ctx, roots)
	if err == nil {
		err = d.call(ctx, &matters, "learn", args...)
	}
	return matters, err
}

// lesson makes the arguments of the agent's learn, which are valid until the next release.
func (d *document) lesson(ctx context.Context, kindsByNode map[int]int) ([]any, error) {
	nodes := slices.Collect(maps.Keys(kindsByNode))
	handles, err := d.resolve(ctx, nodes)
	if err != nil {
		return nil, err
	}
	kinds, args := []int{}, []any{nil}
	for i, object := range handles {
		if object != "" {
			kinds, args = append(kinds, kindsByNode[nodes[i]]), append(args, object)
		}
	}
	args[0] = kinds
	return args, nil
}
