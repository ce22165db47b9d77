import { ignore } from './protocol.js';

const drawingLimit = 15_000;
// Losing focus closes a page's menus, so it lasts through any pause in which an agent thinks.
const focusLimit = 5 * 60_000;

/**
 * A tab in the background takes input promptly, and can be pictured, only while it believes that it has the focus
 * and something records it. Both cost power, so they end when no command has come for a while.
 */
export class Wakefulness {
  private drawing?: number;
  private focus?: number;
  /** A session has one screencast, and the engine's own serves as well as ours. */
  private engineRecords = false;

  constructor(private readonly tabId: number) {}

  /** Call it before each command is sent. */
  rouse(method: string): void {
    if (this.focus === undefined) this.send('Emulation.setFocusEmulationEnabled', { enabled: true });
    if (method === 'Page.startScreencast' || method === 'Page.stopScreencast') {
      this.stopDrawing();
      this.engineRecords = method === 'Page.startScreencast';
    } else if (!this.engineRecords) {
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

  /** Reports whether an event was about our own screencast. */
  takes(method: string, params: { sessionId?: unknown }): boolean {
    if (this.engineRecords || !method.startsWith('Page.screencast')) return false;
    if (method === 'Page.screencastFrame') this.send('Page.screencastFrameAck', { sessionId: params.sessionId });
    return true;
  }

  end(): void {
    clearTimeout(this.drawing);
    clearTimeout(this.focus);
  }

  private stopDrawing(): void {
    if (this.drawing === undefined) return;
    clearTimeout(this.drawing);
    this.drawing = undefined;
    this.send('Page.stopScreencast', {});
  }

  private send(method: string, params: Record<string, unknown>): void {
    chrome.debugger.sendCommand({ tabId: this.tabId }, method, params).catch(ignore);
  }
}
