// A command's zod schema, as the host needs it for flags and tool lists, and as the check of each call.

import * as native from 'native';
import type { z } from 'zod';
import { coded } from './host';

type Schema = z.core.JSONSchema.JSONSchema;
/** See Param in the manifest package. */
interface Param {
  name?: string; type?: string; description?: string; required?: boolean; default?: unknown; enum?: unknown[]; min?: number; max?: number;
  items?: Param; fields?: Param[];
}

const DEEPEST = 5;
let loaded: typeof z | undefined;

/** Loading zod takes longer than all else, so it waits until a plugin imports it. */
export function zod() {
  if (loaded) return loaded;
  (loaded = native.zod()).config({ jitless: true });
  for (const kind of [loaded.ZodError, loaded.ZodRealError]) {
    Object.defineProperty(Object.getPrototypeOf(new kind([])), 'errors', {
      get(this: z.ZodError) {
        return this.issues;
      },
    }); // version 3's name
  }
  return loaded;
}

const alternatives = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(alternatives) ??
  (Array.isArray(schema.type) ? schema.type.map(type => ({ ...schema, type })) : [schema]);

const takesNull = (schema: Schema) => alternatives(schema).some(one => one.type === 'null');

function paramOf(schema: Schema, depth: number): Param {
  const kinds = alternatives(schema).filter(one => one.type !== 'null'), [first = {}] = kinds;
  const type = kinds.every(one => one.type === first.type) && depth < DEEPEST ? first.type as string | undefined : undefined;
  const param: Param = { type, description: schema.description ?? first.description, default: schema.default ?? undefined };
  if (type === 'string' && kinds.every(one => one.enum || one.const !== undefined)) {
    param.enum = kinds.flatMap(one => one.enum ?? [one.const]);
  }
  if (kinds.length > 1) return param;
  [param.min, param.max] = [first.minimum, first.maximum].map(bound =>
    Math.abs(bound ?? Infinity) < Number.MAX_SAFE_INTEGER ? bound : undefined,
  );
  if (type === 'array' && typeof first.items === 'object' && !first.prefixItems) param.items = paramOf(first.items as Schema, depth + 1);
  // The host drops a null, which a field of a nested object would miss.
  const isClosed =
    first.properties && !first.additionalProperties && !Object.values(first.properties).some(field => takesNull(field as Schema));
  if (type === 'object' && isClosed) param.fields = fieldsOf(first, depth + 1);
  return param;
}

function fieldsOf(object: Schema, depth: number): Param[] {
  return Object.entries(object.properties as Record<string, Schema>).map(([name, schema]) => {
    const param = paramOf(schema, depth), takesAnything = !param.type && alternatives(schema).length === 1 && !schema.$ref;
    return { ...param, name, required: object.required?.includes(name) && !takesNull(schema) && !takesAnything };
  });
}

export function describeParams(schema: z.ZodType | undefined): Param[] {
  if (!schema) return [];
  const object = schema._zod && zod().toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  if (!object?.properties) throw new Error('its parameters must be a z.object from "zod"');
  return fieldsOf(object, 0);
}

/** What a value that zod refused may have meant: a flag is always text, and the host drops a null. */
function reread(value: unknown): unknown {
  try {
    return value === undefined ? null : typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export async function checkParams(schema: z.ZodType | undefined, given: Record<string, unknown>): Promise<unknown> {
  if (!schema) return given;
  const first = await schema.safeParseAsync(given);
  if (first.success) return first.data;
  const again = { ...given };
  for (const { path: [name] } of first.error.issues) {
    if (typeof name === 'string') again[name] = reread(given[name]);
  }
  const second = await schema.safeParseAsync(again);
  if (second.success) return second.data;
  const issues = first.error.issues.filter(issue => second.error.issues.some(other => other.path[0] === issue.path[0]));
  const words = (issues.length ? issues : first.error.issues)
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? path.join('.') + ': ' : '') + message);
  throw Object.assign(coded('INVALID_ARGUMENT', 'Invalid parameters: ' + words.join('; ')), { stack: '' });
}
