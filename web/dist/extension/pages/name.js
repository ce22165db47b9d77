import { isName } from '../name.js';
import { element, say } from './dom.js';
export function nameCard(card, give) {
    let shown = '';
    const field = element('input', { id: 'profile-name', ariaLabel: say('name'), autocomplete: 'off', spellcheck: false });
    const complaint = element('p', { className: 'small failure', role: 'alert', hidden: true }, say('badName'));
    const flag = element('code');
    const form = element('form', { className: 'row' }, field, element('button', {}, say('rename')));
    form.onsubmit = event => {
        event.preventDefault();
        const name = field.value.trim();
        complaint.hidden = isName(name);
        if (complaint.hidden)
            give({ order: 'rename', name });
    };
    const summary = element('summary');
    card.append(element('details', {}, summary, element('p', { className: 'muted' }, say('nameDetail')), flag, form, complaint));
    return ({ name }) => {
        if (name === shown)
            return;
        shown = field.value = name;
        summary.textContent = say('named', name);
        flag.textContent = `--cdp extension:${name}`;
    };
}
