import { say } from './dom.js';
import { nameCard } from './name.js';
import { offLimitsCard } from './off-limits.js';
import { stateCard } from './state.js';
import { watchStatus } from './worker.js';
document.documentElement.lang = say('language');
for (const labelled of document.querySelectorAll('[data-text]'))
    labelled.textContent = say(labelled.dataset.text ?? '');
const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
document.getElementById('panel')?.addEventListener('click', () => {
    if (front)
        void chrome.sidePanel.open({ windowId: front.windowId }).then(() => { close(); });
});
const give = (order) => { send(order); };
const cards = [
    stateCard(document.getElementById('state'), give),
    offLimitsCard(document.getElementById('off-limits'), give, front?.url ?? ''),
    nameCard(document.getElementById('name'), give),
];
const send = watchStatus(status => {
    for (const update of cards)
        update(status);
});
