package snapshot

import (
	"context"
	"maps"
	"slices"

	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// What no script can find out, and CDP can: event listeners, and closed shadow roots.

// Each node costs a CDP command, so a page with more listeners than this is covered over several snapshots.
const maxNodesPerSnapshot = 4000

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

// FindListeners tells a document's injected script which elements react to the mouse.
func (t *Taker) FindListeners(ctx context.Context, doc *page.Document) error {
	listeners, err := doc.EventListeners(ctx)
	if err != nil {
		return err
	}
	kinds := map[int]int{}
	for _, listener := range listeners {
		if kind := listenerKind(listener.Type); kind != 0 {
			kinds[listener.BackendNodeID] |= kind
		}
	}
	added, gone := t.compareListeners(doc, kinds)
	if gone != nil {
		doc.CallAsync("unlearn", gone)
	}
	if len(added) == 0 {
		return nil
	}
	defer doc.Release()
	args, err := hintArguments(ctx, doc, added)
	if err != nil {
		return err
	}
	doc.CallAsync("learn", args...) // CDP keeps the order, so the next call sees it
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.listeners[doc]; known != nil {
		maps.Copy(known, added)
	}
	return nil
}

// compareListeners returns the part of kinds that the script has not been told, and the nodes that no longer listen, which it forgets.
func (t *Taker) compareListeners(doc *page.Document, kinds map[int]int) (added map[int]int, gone []int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.listeners[doc] == nil && !doc.IsGone() {
		t.listeners[doc] = map[int]int{}
	}
	known, added := t.listeners[doc], map[int]int{}
	for node, kind := range kinds {
		if known[node] != kind && len(added) < maxNodesPerSnapshot {
			added[node] = kind
		}
	}
	for node := range known {
		if kinds[node] == 0 {
			delete(known, node)
			gone = append(gone, node)
		}
	}
	return added, gone
}

func (t *Taker) forgetListeners(doc *page.Document) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.listeners, doc)
}

// findClosedRoots checks the hosts that the last snapshot suspected, and reports whether one had a root that matters.
func findClosedRoots(ctx context.Context, doc *page.Document) (found bool, err error) {
	defer doc.Release()
	suspects, err := doc.CallForNodes(ctx, "takeSuspects")
	if err != nil {
		return false, err
	}
	roots := map[int]int{}
	for _, node := range suspects {
		if node.ShadowRoot != 0 {
			roots[node.ShadowRoot] = 0
		}
	}
	if len(roots) == 0 {
		return false, nil
	}
	args, err := hintArguments(ctx, doc, roots)
	if err != nil {
		return false, err
	}
	err = doc.Call(ctx, &found, "learn", args...)
	return found, err
}

// hintArguments makes the arguments of the script's learn, which are valid until the document's next Release.
func hintArguments(ctx context.Context, doc *page.Document, kindsByNode map[int]int) ([]any, error) {
	nodes := slices.Collect(maps.Keys(kindsByNode))
	handles, err := doc.Resolve(ctx, nodes)
	if err != nil {
		return nil, err
	}
	kinds, ids, objects := []int{}, []int{}, []any{}
	for i, handle := range handles {
		if handle != "" {
			kinds, ids, objects = append(kinds, kindsByNode[nodes[i]]), append(ids, nodes[i]), append(objects, handle)
		}
	}
	return append([]any{kinds, ids}, objects...), nil
}
