package browser

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// gatherCandidates names no ICE server and no peer, so it sends no packet to either. A browser that does not finish counts as unconfined.
const gatherCandidates = `new Promise(resolve => {
	const peer = new RTCPeerConnection();
	const answer = direct => { peer.close(); resolve(direct) };
	peer.onicecandidate = ({candidate}) => answer(!!candidate?.candidate);
	setTimeout(answer, 3000, true);
	peer.createDataChannel('');
	peer.setLocalDescription();
})`

// NoOwner owns the tabs that deckhand opens for itself.
type NoOwner struct{}

// Opened implements [Owner].
func (NoOwner) Opened(*Tab, string) {}

// Downloading implements [Owner].
func (NoOwner) Downloading(string, Download) func(Download) { return nil }

// HasDirectUDP reports whether WebRTC in a context can go round its proxy. The protocol does not tell the policy, so it is tried.
func HasDirectUDP(ctx context.Context, c Context) (bool, error) {
	tab, err := c.NewTab(ctx, NoOwner{})
	if err != nil {
		return false, err
	}
	defer c.CloseTab(context.WithoutCancel(ctx), tab.ID) //nolint:errcheck // it also ends with its context
	protocol.RuntimeRunIfWaitingForDebugger{}.Send(tab.Session)
	answer, err := protocol.RuntimeEvaluate{Expression: gatherCandidates, AwaitPromise: true}.Call(ctx, tab.Session)
	if err != nil {
		return false, err
	}
	return string(answer.Result.Value) != "false", nil
}
