package testkit

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

//go:embed judges.js
var judgesScript string

const judgesWorld = "judges"

// A Verdict is what two judges say of the snapshots of an agent's tabs. judges.js lists the deliberate differences.
//
//   - Chrome's accessibility tree: each rendered control in it has a ref, with the same role, name and state.
//   - The pixels: making a text of the snapshot transparent changes a screenshot of its place.
type Verdict struct {
	Disputes []string
	// Controls and Texts count what was compared.
	Controls, Texts int
}

func (v *Verdict) add(other Verdict) {
	v.Controls += other.Controls
	v.Texts += other.Texts
	for _, dispute := range other.Disputes {
		if !slices.Contains(v.Disputes, dispute) {
			v.Disputes = append(v.Disputes, dispute)
		}
	}
}

// JudgeEachPage asks the judges after every call from now on. The test fails if they have more than maxDisputes in all.
func (o *Observer) JudgeEachPage(maxDisputes int) {
	t, verdict := o.user.T, &Verdict{}
	o.verdict = verdict
	t.Cleanup(func() {
		t.Logf("the judges compared %d controls and %d texts, and have %d disputes\n%s",
			verdict.Controls, verdict.Texts, len(verdict.Disputes), strings.Join(verdict.Disputes, "\n"))
		if len(verdict.Disputes) > maxDisputes || verdict.Controls+verdict.Texts == 0 {
			t.Errorf("the judges must compare something, and may have %d disputes", maxDisputes)
		}
	})
}

// Judge judges the main frame of each tab that is in front. It runs a copy of the injected script, which leaves the agent's refs alone.
func (o *Observer) Judge() Verdict {
	o.user.T.Helper()
	return o.JudgeScript(injected.Main)
}

// JudgeScript is [Observer.Judge] for another injected script. A document keeps the first that it was given.
func (o *Observer) JudgeScript(script string) (verdict Verdict) {
	o.user.T.Helper()
	o.attach()
	for _, tab := range o.targets {
		var world protocol.PageCreateIsolatedWorldResult
		if !tab.isTab || !o.call(tab, protocol.PageCreateIsolatedWorld{FrameID: tab.id, WorldName: judgesWorld}, &world) {
			continue
		}
		j := judgedTab{o, tab, world}
		var isInstalled, isInFront bool
		if j.ask("() => 'judges' in globalThis && !(judges instanceof Element)", &isInstalled) && !isInstalled {
			j.ask(fmt.Sprintf("() => { const script = (%s)(''); %s }", script, judgesScript), nil)
		}
		if j.ask("() => !document.hidden", &isInFront) && isInFront {
			verdict.add(j.byAccessibilityTree())
			verdict.add(j.byPixels())
		}
	}
	return verdict
}

type judgedTab struct {
	*Observer
	tab   *observedTarget
	world protocol.PageCreateIsolatedWorldResult
}

// ask calls a function in the judges' world. It reports false if the document has gone or does not answer.
func (j judgedTab) ask(function string, result any, args ...protocol.RuntimeCallArgument) bool {
	var answer protocol.RuntimeCallFunctionOnResult
	call := protocol.RuntimeCallFunctionOn{
		FunctionDeclaration: function, ExecutionContextID: j.world.ExecutionContextID, Arguments: args, ReturnByValue: true,
	}
	if !j.call(j.tab, call, &answer) {
		return false
	}
	if answer.ExceptionDetails != nil {
		details, _ := json.Marshal(answer.ExceptionDetails)
		j.user.T.Fatalf("the judges' script failed: %s", details)
	}
	return result == nil || cdp.Decode(answer.Result.Value, result) == nil
}

func argumentOf(value any) protocol.RuntimeCallArgument {
	encoded, _ := json.Marshal(value) // only plain data is passed
	return protocol.RuntimeCallArgument{Value: cdp.Raw(encoded)}
}

// The product has no use for the Accessibility domain, so the protocol package lacks it.
type getFullAXTree struct{}

func (getFullAXTree) CommandName() string { return "Accessibility.getFullAXTree" }

type axValue struct {
	Value any `json:"value"`
}

type axNode struct {
	ID         string  `json:"nodeId"`
	ParentID   string  `json:"parentId"`
	DOMNodeID  int     `json:"backendDOMNodeId"`
	Ignored    bool    `json:"ignored"`
	Role       axValue `json:"role"`
	Name       axValue `json:"name"`
	Value      axValue `json:"value"`
	Properties []struct {
		Name  string  `json:"name"`
		Value axValue `json:"value"`
	} `json:"properties"`
}

func (n axNode) hasRole(roles string) bool {
	return !n.Ignored && slices.Contains(strings.Fields(roles), fmt.Sprint(n.Role.Value))
}

const (
	fieldRoles   = "textbox searchbox spinbutton slider Date DateTime InputTime ColorWell "
	controlRoles = fieldRoles + "button link checkbox radio switch combobox tab option treeitem menuitem menuitemcheckbox menuitemradio " +
		"DisclosureTriangle DisclosureTriangleGrouped"
	// What is in these is their value or the browser's own, and they are used whole: fill takes a date, and select an option.
	wholeRoles = fieldRoles + "MenuListPopup Video Audio"
)

func controlsIn(nodes []axNode) (controls []axNode) {
	byID := map[string]axNode{}
	for _, node := range nodes {
		byID[node.ID] = node
	}
	for _, node := range nodes {
		outer := byID[node.ParentID]
		for outer.ID != "" && !outer.hasRole(wholeRoles) {
			outer = byID[outer.ParentID]
		}
		if node.hasRole(controlRoles) && node.DOMNodeID != 0 && outer.ID == "" {
			controls = append(controls, node)
		}
	}
	return controls
}

func (j judgedTab) byAccessibilityTree() (verdict Verdict) {
	var tree struct {
		Nodes []axNode `json:"nodes"`
	}
	if !j.ask("() => judges.beginControls()", nil) || !j.call(j.tab, getFullAXTree{}, &tree) {
		return verdict
	}
	controls := controlsIn(tree.Nodes)
	resolving := make([]*cdp.Pending, len(controls))
	for i, control := range controls {
		resolve := protocol.DOMResolveNode{BackendNodeID: control.DOMNodeID, ExecutionContextID: j.world.ExecutionContextID}
		resolving[i] = resolve.Send(j.tab.Session).Pending
	}
	ctx, cancel := context.WithTimeout(context.Background(), tabTimeout)
	defer cancel()
	args := []protocol.RuntimeCallArgument{argumentOf(append([]axNode{}, controls...))}
	for _, pending := range resolving {
		var element protocol.DOMResolveNodeResult
		_ = pending.Wait(ctx, &element) // one that has gone is passed as undefined
		args = append(args, protocol.RuntimeCallArgument{ObjectID: element.Object.ObjectID})
	}
	j.ask("(nodes, ...elements) => judges.controls(nodes, elements)", &verdict, args...)
	return verdict
}

func (j judgedTab) byPixels() (verdict Verdict) {
	var with, without protocol.PageCaptureScreenshotResult
	var boxes [][4]int
	capture := protocol.PageCaptureScreenshot{OptimizeForSpeed: true}
	if !j.ask("() => judges.findTexts()", &boxes) || !j.call(j.tab, capture, &with) {
		return verdict
	}
	captured := j.ask("() => judges.hideTexts()", nil) && j.call(j.tab, capture, &without)
	// This is sent even to a tab that is slow to answer, since its text must come back.
	protocol.RuntimeEvaluate{Expression: "judges.showTexts()", ContextID: j.world.ExecutionContextID}.Send(j.tab.Session)
	if !captured {
		return verdict
	}
	changed := j.differences(picture{png: with.Data}, picture{png: without.Data})
	painted := make([]bool, len(boxes))
	for i, box := range boxes {
		area := image.Rect(box[0], box[1], box[2], box[3])
		painted[i] = slices.ContainsFunc(changed, func(point image.Point) bool { return point.In(area) })
	}
	j.ask("painted => judges.texts(painted)", &verdict, argumentOf(painted))
	return verdict
}
