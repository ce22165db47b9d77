package browser_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestRequestsOfAWorker(t *testing.T) {
	pages := map[string]string{
		"index.html": `<button onclick="worker.postMessage('/delay?ms=700&body=Stored')">Save</button>
			<button onclick="worker.postMessage('/status?code=500')">Break</button>
			<button onclick="worker.postMessage('/hang'); setTimeout(() => worker.terminate(), 200)">Drop</button>
			<button onclick="worker.postMessage('spin'); said.textContent = 'Computing'">Spin</button><p id=said></p>
			<script>const worker = new Worker('worker.js');
			worker.onmessage = event => said.textContent = event.data</script>`,
		"worker.js": `postMessage('Ready');
			onmessage = async event => {
				while (event.data === 'spin');
				for (const began = performance.now(); performance.now() - began < 60;); // the page settles meanwhile
				const response = await fetch(event.data, { method: 'POST' });
				if (response.ok) postMessage(await response.text());
			}`,
	}
	click := func(t *testing.T, agent *testkit.Agent, name string) string {
		agent.Run("goto " + testkit.Pages(t, pages).URL + " && wait --text Ready")
		return agent.Run("click " + name)
	}
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"are awaited":   func(t *testing.T, agent *testkit.Agent) { testkit.Contains(t, click(t, agent, "Save"), "Stored") },
		"are reported":  func(t *testing.T, agent *testkit.Agent) { testkit.Contains(t, click(t, agent, "Break"), "POST", "500") },
		"if it answers": func(t *testing.T, agent *testkit.Agent) { testkit.Contains(t, click(t, agent, "Spin"), "Computing") },
		"end with it":   func(t *testing.T, agent *testkit.Agent) { testkit.Lacks(t, click(t, agent, "Drop"), "unanswered") },
	})
}
