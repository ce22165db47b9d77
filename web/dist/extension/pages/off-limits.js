import { maxSites, parseSite, siteOf } from '../sites.js';
import { element, fill, say } from './dom.js';
export function offLimitsCard(card, give, current) {
    let sites = [];
    const field = element('input', {
        id: 'site', placeholder: 'bank.example', ariaLabel: say('site'), autocomplete: 'off', spellcheck: false,
    });
    const complaint = element('p', { className: 'small failure', role: 'alert', hidden: true });
    const add = (site) => {
        complaint.textContent = !site ? say('badSite') : sites.length >= maxSites ? say('tooManySites', String(maxSites)) : '';
        complaint.hidden = !complaint.textContent;
        if (complaint.hidden)
            give({ order: 'forbid', site });
        return complaint.hidden;
    };
    const form = element('form', { className: 'row' }, field, element('button', {}, say('add')));
    form.onsubmit = event => {
        event.preventDefault();
        if (add(parseSite(field.value)))
            form.reset();
    };
    const here = /^https?:/.test(current) ? parseSite(current) : '';
    const suggestion = element('button', { className: 'quiet clipped suggestion', hidden: true, onclick: () => add(here) }, say('addCurrent', here));
    const list = element('ul', { className: 'sites', hidden: true });
    card.append(element('div', {}, element('h2', {}, say('offLimits')), element('p', { className: 'muted' }, say('offLimitsDetail'))), form, complaint, suggestion, list);
    return status => {
        sites = status.offLimits;
        suggestion.hidden = !here || siteOf(sites, current) !== undefined;
        fill(list, sites.map(site => {
            const onclick = () => {
                give({ order: 'allow', site });
                field.focus();
            };
            return element('li', { className: 'row' }, element('span', { className: 'clipped' }, site), element('button', { className: 'quiet', ariaLabel: say('removeSite', site), onclick }, say('remove')));
        }));
    };
}
