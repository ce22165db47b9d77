export const protocolVersion = 1;
export const Code = { invalid: 400, denied: 403, notFound: 404, busy: 409, unsupported: 501 };
export class Refusal extends Error {
    code;
    constructor(code, message) {
        super(message);
        this.code = code;
    }
}
export function messageOf(thrown) {
    return thrown instanceof Error ? thrown.message : String(thrown);
}
export function failureOf(thrown) {
    const message = messageOf(thrown);
    if (thrown instanceof Refusal)
        return { code: thrown.code, message };
    try {
        if (message.startsWith('{'))
            return JSON.parse(message);
    }
    catch {
    }
    return { code: /^No \w+ with (given )?id|^Can't find/.test(message) ? Code.notFound : Code.invalid, message };
}
export function ignore() {
    return undefined;
}
