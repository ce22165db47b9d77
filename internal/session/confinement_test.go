//go:build linux

package session_test

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// Without this, WebRTC finds no network on a machine that has only loopback.
const loopbackWebRTC = "--allow-loopback-in-peer-connection"

// relay counts what reaches its UDP and TCP ports, and gives them as ICE servers.
func relay(t *testing.T) (servers string, udp, tcp *atomic.Int32) {
	udp, tcp = &atomic.Int32{}, &atomic.Int32{}
	packets, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	streams, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = packets.Close(), streams.Close() })
	go func() {
		for {
			if _, _, err := packets.ReadFrom(make([]byte, 2048)); err != nil {
				return
			}
			udp.Add(1)
		}
	}()
	go func() {
		for {
			conn, err := streams.Accept()
			if err != nil {
				return
			}
			tcp.Add(1)
			_ = conn.Close()
		}
	}()
	return fmt.Sprintf(`['stun:%[1]s', 'turn:%[1]s', 'turn:%[2]s?transport=tcp']`, packets.LocalAddr(), streams.Addr()), udp, tcp
}

// callPage calls the servers from the page, a frame and a popup, and says so when each has given up.
func callPage(t *testing.T, servers string) *testkit.Site {
	return testkit.Page(t, `<iframe></iframe><button onclick="callAll()">Call</button><script>
const call = realm => new Promise(done => {
	const peer = new realm.RTCPeerConnection({iceServers: [{urls: `+servers+`, username: 'u', credential: 'p'}]});
	peer.onicecandidate = event => event.candidate || done();
	(window.peers ??= []).push(peer); peer.createDataChannel(''); peer.setLocalDescription() });
async function callAll() { const popup = open(); await Promise.all([window, frames[0], popup].map(call)); popup.close(); fetch('/done') }
</script>`)
}

func TestAllowedDomainsConfineWebRTC(t *testing.T) {
	t.Parallel()
	servers, udp, tcp := relay(t)
	site, done := callPage(t, servers), atomic.Bool{}
	site.HandleFunc("/done", func(http.ResponseWriter, *http.Request) { done.Store(true) })
	user := testkit.NewUser(t, "DECKHAND_BROWSER_ARGS="+loopbackWebRTC)
	address := strings.Replace(site.URL, "127.0.0.1", "localhost", 1)
	user.Run("--allowed-domains", "localhost", "goto "+address+" && click Call")
	testkit.Eventually(t, "the page has given up", done.Load)
	if udp.Load()+tcp.Load() > 0 {
		t.Errorf("%d packets and %d connections left the allowed domains", udp.Load(), tcp.Load())
	}
	user.Run("--session", "free", "goto "+address+" && click Call")
	testkit.Eventually(t, "a free session has reached the relay", func() bool { return udp.Load() > 0 && tcp.Load() > 0 })
}

func TestAllowedDomainsInAnAttachedBrowser(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, "Shop"), testkit.NewUser(t)
	site.HandleFunc("/outside", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was reached", r.Host) })
	open := personsBrowser(t, t.TempDir(), "about:blank", loopbackWebRTC)
	testkit.Contains(t, user.Try("--cdp", open, "--allowed-domains", "127.0.0.1", "goto", site.URL).Err, "UNSUPPORTED", "own tabs")
	testkit.Contains(t, user.Try("--cdp", open, "--isolated", "--allowed-domains", "127.0.0.1", "goto", site.URL).Err,
		"UNSUPPORTED", "--webrtc-ip-handling-policy")

	confinable := personsBrowser(t, t.TempDir(), "about:blank", loopbackWebRTC, "--webrtc-ip-handling-policy=disable_non_proxied_udp")
	user.Run("--cdp", confinable, "--isolated", "--allowed-domains", "localhost", "goto", site.Named("localhost"))
	attempts := fmt.Sprintf(`const script = code => URL.createObjectURL(new Blob([code])), outside = '%s/outside';
		return Promise.all([
			new Promise(done => new WebSocket(outside.replace('http', 'ws')).onerror = () => done('refused')),
			new Promise(done => new Worker(script("fetch('" + outside + "').catch(() => postMessage(0))"))
				.onmessage = () => done('refused')),
			new Promise(done => new SharedWorker(script("onconnect = e => fetch('" + outside + "').catch(() => e.ports[0].postMessage(0))"))
				.port.onmessage = () => done('refused'))])`, site.URL)
	testkit.Contains(t, user.Run("eval", attempts), `["refused","refused","refused"]`)
}
