import type { Status } from '../status.js';
import type { Message, Request } from './protocol.js';

const hostName = 'dev.deckhand.relay';
const minPause = 250;
const maxPause = 10_000;

/** Link 0 is the host itself, and each other one an engine. null hangs up; a string is a piece, in base64, of a long message. */
type Frame = [link: number, message: object | null] | [link: number, piece: string, last: boolean];

export interface Trigger {
  name: string;
  menu?: string;
  shortcut?: number;
}

interface Greeting {
  triggers: Trigger[] | null;
}

interface Answer {
  id: number;
  result?: unknown;
  error?: { message: string };
}

interface HostListener {
  request(link: number, request: Request): void;
  hungUp(link: number): void;
  triggers(triggers: Trigger[]): void;
  changed(): void;
}

/** The port to the deckhand program. While it is open, the browser keeps this worker alive. */
export class Host {
  state: Status['host'] = 'connecting';
  problem = '';
  readonly links = new Set<number>();

  private port?: chrome.runtime.Port;
  private pause = minPause;
  private retry?: number;
  private lastId = 0;
  private readonly pieces = new Map<number, { decoder: TextDecoder; text: string }>();
  private readonly tunnels = new Map<number, (message: object | null) => void>();
  private readonly asked = new Map<number, (answer: Answer) => void>();

  constructor(private readonly listener: HostListener) {}

  connect(): void {
    if (this.port) return;
    clearTimeout(this.retry);
    this.port = chrome.runtime.connectNative(hostName);
    this.port.onMessage.addListener((frame: Frame) => { this.receive(frame); });
    this.port.onDisconnect.addListener(() => { this.lost(chrome.runtime.lastError?.message ?? ''); });
  }

  /** Throws if the message is over the browser's limit of 64 MiB. */
  send(link: number, message: Message): void {
    if (this.links.has(link)) this.port?.postMessage([link, message]);
  }

  tellAll(method: string, params: unknown): void {
    for (const link of this.links) this.send(link, { method, params });
  }

  /** Asks the host itself for one of the things that it offers. */
  async ask(method: string, params: object): Promise<unknown> {
    this.connect();
    const id = ++this.lastId;
    const answer = await new Promise<Answer>(resolve => {
      this.asked.set(id, resolve);
      this.port?.postMessage([0, { id, method, params }]);
    });
    this.asked.delete(id);
    if (answer.error) throw new Error(answer.error.message);
    return answer.result;
  }

  /** Hands a link's messages to hear, and not to the listener. Returns what sends on it. Either way, null hangs up. */
  tunnel(link: number, hear: (message: object | null) => void): (message: object | null) => void {
    this.tunnels.set(link, hear);
    return message => {
      if (this.tunnels.get(link) !== hear) return;
      if (message === null) this.tunnels.set(link, () => undefined);
      this.port?.postMessage([link, message]);
    };
  }

  private receive([link, content, last]: Frame): void {
    const message = typeof content === 'string' ? this.join(link, content, last === true) : content;
    if (message === undefined) return;
    if (message === null) {
      this.hangUp(link);
    } else if (this.tunnels.has(link)) {
      this.tunnels.get(link)?.(message);
    } else if (link !== 0) {
      this.links.add(link);
      this.listener.request(link, message as Request);
    } else if ('id' in message) {
      this.asked.get(message.id as number)?.(message as Answer);
    } else {
      this.greeted(message as Greeting);
    }
  }

  private join(link: number, piece: string, last: boolean): object | undefined {
    const sofar = this.pieces.get(link) ?? { decoder: new TextDecoder(), text: '' };
    const binary = atob(piece);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    sofar.text += sofar.decoder.decode(bytes, { stream: !last });
    if (!last) {
      this.pieces.set(link, sofar);
      return undefined;
    }
    this.pieces.delete(link);
    return JSON.parse(sofar.text) as object;
  }

  private greeted({ triggers }: Greeting): void {
    this.state = 'ready';
    this.problem = '';
    this.pause = minPause;
    this.listener.triggers(triggers ?? []);
    this.listener.changed();
  }

  private hangUp(link: number): void {
    this.pieces.delete(link);
    this.tunnels.get(link)?.(null);
    this.tunnels.delete(link);
    const wasLinked = this.links.delete(link);
    if (wasLinked) this.listener.hungUp(link);
  }

  private lost(problem: string): void {
    this.port = undefined;
    this.state = this.state === 'ready' ? 'connecting' : 'missing';
    this.problem = problem;
    for (const link of [0, ...this.links, ...this.tunnels.keys()]) this.hangUp(link);
    for (const [id, answer] of this.asked) answer({ id, error: { message: problem } });
    this.retry = setTimeout(() => { this.connect(); }, this.pause);
    this.pause = Math.min(this.pause * 2, maxPause);
    this.listener.changed();
  }
}
