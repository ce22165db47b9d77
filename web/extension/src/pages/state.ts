import type { Order, Status } from '../status.js';
import { element, fill, say } from './dom.js';

/** Builds the card that says how things stand and who is at work, and returns what updates it. */
export function stateCard(card: HTMLElement, give: (order: Order) => void): (status: Status) => void {
  const title = element('h2');
  const detail = element('p', { className: 'muted' });
  const remedy = element('code', { hidden: true }, 'deckhand extension install');
  const problem = element('p', { className: 'muted small', hidden: true });
  const button = element('button', { id: 'order', hidden: true });
  const agents = element('ul', { className: 'agents', hidden: true });
  const lastRun = element('p', { hidden: true });
  card.append(element('div', { role: 'status' }, title, detail), remedy, problem, button, agents, lastRun);

  return status => {
    const state = stateOf(status);
    title.className = `state ${state}`;
    title.textContent = say(state);
    detail.textContent = say(state + 'Detail');
    remedy.hidden = problem.hidden = state !== 'missing';
    problem.textContent = status.problem;

    const [order, label, style] = state === 'stopped' ? ['resume', 'resume', 'primary'] as const
      : state === 'missing' ? ['reconnect', 'retry', 'primary'] as const
        : ['stop', 'stop', state === 'working' ? 'danger' : ''] as const;
    Object.assign(button, { hidden: false, textContent: say(label), className: style, onclick: () => { give({ order }); } });

    fill(agents, status.agents.map(agentItem));

    const { name = '', failure } = status.lastRun ?? {};
    lastRun.hidden = !status.lastRun;
    lastRun.className = failure ? 'small failure' : 'small muted';
    lastRun.textContent = !failure ? say('runSucceeded', name) : name ? say('runFailed', name, failure) : say('editorFailed', failure);
  };
}

function stateOf({ stopped, host, agents }: Status): string {
  if (stopped) return 'stopped';
  return agents.length > 0 ? 'working' : host;
}

function agentItem({ session, folder, tabs }: Status['agents'][number]): HTMLElement {
  const name = session ? say('namedSession', session) : folder ? say('agentIn', folder) : say('agent');
  return element('li', {}, element('h3', { className: 'clipped' }, name), ...tabs.map(({ id, title }) =>
    element('button', { className: 'quiet clipped', value: String(id), title, onclick: () => void show(id) }, title || say('untitled'))));
}

async function show(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}
