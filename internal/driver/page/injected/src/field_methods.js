// The methods that Go calls to give a field its value, and to read it back.

import { isVisible } from './box.js';
import { choicesIn, groupOf, scrollChoices } from './choices.js';
import { displayedTexts, wrapperOf } from './combobox.js';
import { focused, queryDeep } from './dom.js';
import { beforeOpening, findOption, holdsChoice, isOpen, matchOption, scrollOptions, showsChoice } from './dropdown.js';
import { copyFrom, editContextOf, pasteInto } from './editors.js';
import { identify, lastKnown, noteDropdown, titleOf } from './element_ids.js';
import { chooseOptions, complaintsAbout, fieldOf, isReadOnly, kindOf, setFormatted, submitButtonOf, takeFocus, valueOf } from './fields.js';
import { currentMonitor } from './hit_target.js';
import { actedElement, elementFor, entryFor, followRedraw } from './lookup.js';
import { concealed, isConcealed, isTextControl } from './roles.js';
import { endsOf, selectedText, selectWords } from './selection.js';
import { nextFrame } from './settle.js';
import { approach, rangeOf, trackOf } from './slider.js';
import { withoutUnseen } from './text.js';
import { echoOf, isKeySink } from './typing.js';

/** A field's state, or that of the boxes that its text was spread over. @param {number} id */
function readField(id) {
  const old = actedElement(id);
  followRedraw(id);
  const el = lastKnown(id) ?? old, typing = currentMonitor()?.typing, receivers = typing?.visited[0] === el ? typing.receivers : [el];
  return {
    value: receivers.map(valueOf).join(''), connected: receivers.every(field => field.$isConnected), focused: el === focused(),
    concealed: isConcealed(el), limit: receivers.length > 1 ? 0 : Number(el.$getAttribute('maxlength')),
  };
}

/** The id of the one field that has taken over the text of one that left the page, or 0. @param {number} id */
function successor(id) {
  const old = actedElement(id), name = old.$getAttribute('name');
  if (old.$isConnected || !isTextControl(old)) return 0;
  const [heir, rival] = queryDeep(document, 'input,textarea').filter(el =>
    isTextControl(el) && el.value === old.value && isVisible(el) && (el === focused() || name && el.$getAttribute('name') === name));
  return heir && !rival ? identify(heir).id : 0;
}

export const fieldMethods = {
  read: readField, selectedText, successor,
  /** @param {number} id */
  field(id) {
    const el = fieldOf(elementFor(id)), entry = identify(el), suggests = entry.role === 'combobox' && kindOf(el) === 'line';
    // Where the choice is shown beside the input, what is typed is only a search.
    const searches = suggests && !!entry.line?.state.startsWith(' text=');
    return {
      id: entry.id, face: searches ? displayedTexts(wrapperOf(el)).join(', ') : '', suggests, searches, inForm: !!el.$closest('form'),
      clamps: el.$getAttribute('role') === 'spinbutton', kind: suggests && (isReadOnly(el) || !isVisible(el)) ? 'dropdown' : kindOf(el),
      title: titleOf(el), concealed: isConcealed(el), value: kindOf(el) === 'toggle' ? valueOf(el) : '',
      isSink: !suggests && isKeySink(el), isNative: isTextControl(el), isSpinner: entry.role === 'spinbutton',
      isRadio: el.$matches('input[type=radio][name]'), isMultiline: el.$getAttribute('aria-multiline') === 'true',
    };
  },
  leave: (/** @type {number} */ id) => /** @type {HTMLElement} */ (actedElement(id)).blur(),
  refocus: (/** @type {number} */ id, /** @type {boolean} */ all) => takeFocus(actedElement(id), all ? 'all' : 'end'),
  /** The id of the element that has the focus, to give it back. */
  focusedID: () => identify(focused() ?? document.documentElement).id,
  focus: (/** @type {number} */ id) => /** @type {HTMLElement} */ (actedElement(id)).focus({ preventScroll: true }),
  conceal: (/** @type {number} */ id) => void concealed.add(elementFor(id)),
  setFormatted: (/** @type {number} */ id, /** @type {string} */ value) =>
    setFormatted(/** @type {HTMLInputElement} */ (actedElement(id)), value),
  paste: (/** @type {number} */ id, /** @type {string} */ text, /** @type {string} */ html) =>
    pasteInto(actedElement(id), text, html),
  copy: (/** @type {number} */ id) => copyFrom(actedElement(id)),
  markup: (/** @type {number} */ id) => nextFrame().then(() => actedElement(id).innerHTML + (editContextOf(actedElement(id))?.text ?? '')),
  echo: (/** @type {number} */ id) => echoOf(actedElement(id)),
  wholeValue: (/** @type {number} */ id) => withoutUnseen(valueOf(elementFor(id))),
  selectWords: (/** @type {number} */ id, /** @type {string} */ words) => selectWords(actedElement(id), words),
  endsOf: (/** @type {number} */ id, /** @type {string} */ words) => endsOf(actedElement(id), words),
  complaints: (/** @type {number} */ id) => complaintsAbout(actedElement(id)),
  /** The button to click to submit a field's form, or 0 if Enter does it or no one button does. @param {number} id */
  submitter(id) {
    const el = actedElement(id), button = submitButtonOf(el);
    return button ? identify(button).id : 0;
  },

  range: (/** @type {number} */ id) => rangeOf(actedElement(id)),
  track: (/** @type {number} */ id) => trackOf(actedElement(id)),
  approach: (/** @type {number} */ id, /** @type {string} */ value) =>
    approach(/** @type {HTMLInputElement} */ (actedElement(id)), value),

  choose: (/** @type {number} */ id, /** @type {string[]} */ wanted, /** @type {boolean} */ byKey) =>
    chooseOptions(/** @type {HTMLSelectElement} */ (actedElement(id)), wanted, byKey),
  holdsChoice: (/** @type {number} */ id, /** @type {string} */ text) => holdsChoice(actedElement(id), text),
  /** @param {number} id */
  beforeOpening(id) {
    noteDropdown(entryFor(id));
    return beforeOpening(elementFor(id));
  },
  findOption: (/** @type {number} */ id, /** @type {string} */ text, /** @type {boolean} */ loosely) =>
    findOption(actedElement(id), text, loosely),
  isOpen: (/** @type {number} */ id) => isOpen(actedElement(id)),
  scrollOptions: (/** @type {number} */ id) => scrollOptions(actedElement(id)),
  showsChoice: (/** @type {number} */ id, /** @type {number} */ option, /** @type {string} */ label) =>
    showsChoice(actedElement(id), lastKnown(option), label),
  /** The list that an element is, is in or is the caption of, or 0. @param {number} id */
  group(id) {
    const group = groupOf(elementFor(id));
    return group ? identify(group).id : 0;
  },
  /** @param {number} id @param {string} wanted */
  choices(id, wanted) {
    const { lines, ...state } = choicesIn(elementFor(id)), exact = matchOption(lines, wanted, false);
    const found = exact.option ? exact : matchOption(lines, wanted, true);
    return { ...state, option: found.option && { id: found.option.id, name: found.option.name }, listed: found.listed };
  },
  scrollChoices: (/** @type {number} */ id, /** @type {boolean} */ isFirst) => scrollChoices(elementFor(id), isFirst),
};
