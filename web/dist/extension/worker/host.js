const hostName = 'dev.deckhand.relay';
const minPause = 250;
const maxPause = 10_000;
export class Host {
    listener;
    state = 'connecting';
    problem = '';
    links = new Set();
    port;
    pause = minPause;
    retry;
    lastId = 0;
    pieces = new Map();
    tunnels = new Map();
    asked = new Map();
    constructor(listener) {
        this.listener = listener;
    }
    connect() {
        if (this.port)
            return;
        clearTimeout(this.retry);
        this.port = chrome.runtime.connectNative(hostName);
        this.port.onMessage.addListener((frame) => { this.receive(frame); });
        this.port.onDisconnect.addListener(() => { this.lost(chrome.runtime.lastError?.message ?? ''); });
    }
    send(link, message) {
        if (this.links.has(link))
            this.port?.postMessage([link, message]);
    }
    tellAll(method, params) {
        for (const link of this.links)
            this.send(link, { method, params });
    }
    async ask(method, params) {
        this.connect();
        const id = ++this.lastId;
        const answer = await new Promise(resolve => {
            this.asked.set(id, resolve);
            this.port?.postMessage([0, { id, method, params }]);
        });
        this.asked.delete(id);
        if (answer.error)
            throw new Error(answer.error.message);
        return answer.result;
    }
    tunnel(link, hear) {
        this.tunnels.set(link, hear);
        return message => {
            if (this.tunnels.get(link) !== hear)
                return;
            if (message === null)
                this.tunnels.set(link, () => undefined);
            this.port?.postMessage([link, message]);
        };
    }
    receive([link, content, last]) {
        const message = typeof content === 'string' ? this.join(link, content, last === true) : content;
        if (message === undefined)
            return;
        if (message === null) {
            this.hangUp(link);
        }
        else if (this.tunnels.has(link)) {
            this.tunnels.get(link)?.(message);
        }
        else if (link !== 0) {
            this.links.add(link);
            this.listener.request(link, message);
        }
        else if ('id' in message) {
            this.asked.get(message.id)?.(message);
        }
        else {
            this.greeted(message);
        }
    }
    join(link, piece, last) {
        const sofar = this.pieces.get(link) ?? { decoder: new TextDecoder(), text: '' };
        const binary = atob(piece);
        const bytes = new Uint8Array(binary.length);
        for (let i = 0; i < bytes.length; i++)
            bytes[i] = binary.charCodeAt(i);
        sofar.text += sofar.decoder.decode(bytes, { stream: !last });
        if (!last) {
            this.pieces.set(link, sofar);
            return undefined;
        }
        this.pieces.delete(link);
        return JSON.parse(sofar.text);
    }
    greeted({ triggers }) {
        this.state = 'ready';
        this.problem = '';
        this.pause = minPause;
        this.listener.triggers(triggers ?? []);
        this.listener.changed();
    }
    hangUp(link) {
        this.pieces.delete(link);
        this.tunnels.get(link)?.(null);
        this.tunnels.delete(link);
        const wasLinked = this.links.delete(link);
        if (wasLinked)
            this.listener.hungUp(link);
    }
    lost(problem) {
        this.port = undefined;
        this.state = this.state === 'ready' ? 'connecting' : 'missing';
        this.problem = problem;
        for (const link of [0, ...this.links, ...this.tunnels.keys()])
            this.hangUp(link);
        for (const [id, answer] of this.asked)
            answer({ id, error: { message: problem } });
        this.retry = setTimeout(() => { this.connect(); }, this.pause);
        this.pause = Math.min(this.pause * 2, maxPause);
        this.listener.changed();
    }
}
