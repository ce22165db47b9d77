import { ignore } from './protocol.js';
const drawingLimit = 15_000;
const focusLimit = 5 * 60_000;
export class Wakefulness {
    tabId;
    drawing;
    focus;
    engineRecords = false;
    constructor(tabId) {
        this.tabId = tabId;
    }
    rouse(method) {
        if (this.focus === undefined)
            this.send('Emulation.setFocusEmulationEnabled', { enabled: true });
        if (method === 'Page.startScreencast' || method === 'Page.stopScreencast') {
            this.stopDrawing();
            this.engineRecords = method === 'Page.startScreencast';
        }
        else if (!this.engineRecords) {
            if (this.drawing === undefined) {
                this.send('Page.startScreencast', { format: 'jpeg', quality: 1, maxWidth: 8, maxHeight: 8, everyNthFrame: 1000 });
            }
            clearTimeout(this.drawing);
            this.drawing = setTimeout(() => { this.stopDrawing(); }, drawingLimit);
        }
        clearTimeout(this.focus);
        this.focus = setTimeout(() => {
            this.focus = undefined;
            this.send('Emulation.setFocusEmulationEnabled', { enabled: false });
        }, focusLimit);
    }
    takes(method, params) {
        if (this.engineRecords || !method.startsWith('Page.screencast'))
            return false;
        if (method === 'Page.screencastFrame')
            this.send('Page.screencastFrameAck', { sessionId: params.sessionId });
        return true;
    }
    end() {
        clearTimeout(this.drawing);
        clearTimeout(this.focus);
    }
    stopDrawing() {
        if (this.drawing === undefined)
            return;
        clearTimeout(this.drawing);
        this.drawing = undefined;
        this.send('Page.stopScreencast', {});
    }
    send(method, params) {
        chrome.debugger.sendCommand({ tabId: this.tabId }, method, params).catch(ignore);
    }
}
