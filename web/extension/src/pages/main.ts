// The popup and the welcome page. Both hold the same cards.
import type { Order } from '../status.js';
import { say } from './dom.js';
import { nameCard } from './name.js';
import { offLimitsCard } from './off-limits.js';
import { stateCard } from './state.js';
import { watchStatus } from './worker.js';

document.documentElement.lang = say('language');
for (const labelled of document.querySelectorAll<HTMLElement>('[data-text]')) labelled.textContent = say(labelled.dataset.text ?? '');

const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
document.getElementById('panel')?.addEventListener('click', () => {
  if (front) void chrome.sidePanel.open({ windowId: front.windowId }).then(() => { close(); });
});

const give = (order: Order) => { send(order); };
const cards = [
  stateCard(document.getElementById('state') as HTMLElement, give),
  offLimitsCard(document.getElementById('off-limits') as HTMLElement, give, front?.url ?? ''),
  nameCard(document.getElementById('name') as HTMLElement, give),
];
const send = watchStatus(status => {
  for (const update of cards) update(status);
});
