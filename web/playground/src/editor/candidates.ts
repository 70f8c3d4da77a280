// What may stand at a place in a script, judged from the text before it.

import type { AssetKind } from "../files/paths.js";
import { API, type Member } from "./api.js";

/** The names that the manual and every bundled effect give to callbacks' arguments. */
const ARGUMENTS = new Map([
  ["fx", "mizzle.Fx"],
  ["p", "mizzle.Particle"],
  ["px", "mizzle.Pixel"],
]);
const COMMENT_OR_STRING = /--\[\[[\s\S]*?(?:\]\]|$)|--.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/g;

/** What depends on the pack, and on the effect that is playing. */
export interface Names {
  assets: (kind: AssetKind) => string[];
  modules: () => string[];
  params: () => Member[];
}

export interface Candidates {
  kind: "global" | "member" | "field" | "word";
  members: Member[];
}

function membersOf(type: string | undefined): Member[] {
  return API.classes.get(type ?? "") ?? [];
}

function named(members: Member[], name: string | undefined): Member | undefined {
  return members.find((member) => member.name === name);
}

/** The members of what a chain such as `fx.camera` stands for. */
function resolve(chain: string[], code: string): Member[] {
  const [root = "", ...steps] = chain;
  const isEffect = new RegExp(`\\b${root}\\s*=\\s*effect\\b`).test(code);
  let members = membersOf(isEffect ? "mizzle.Effect" : (ARGUMENTS.get(root) ?? named(API.globals, root)?.type));
  for (const step of steps) members = membersOf(named(members, step)?.type);
  return members;
}

/** Where the innermost bracket that is still open stands, or -1. */
function openBracket(code: string): number {
  let depth = 0;
  for (let at = code.length - 1; at >= 0; at--) {
    if (")}]".includes(code.charAt(at))) depth++;
    if ("({[".includes(code.charAt(at)) && depth-- === 0) return at;
  }
  return -1;
}

function tail(code: string): string {
  return code.slice(-200);
}

/** The fields of the table that the code ends in, going by the function that it is passed to. */
function tableFields(code: string): Member[] {
  const brace = openBracket(code);
  if (code.charAt(brace) !== "{") return [];
  const lead = code.slice(0, brace);
  const outer = openBracket(lead);
  const outerLead = lead.slice(0, Math.max(outer, 0));
  if (/=\s*$/.test(tail(lead))) return /\bparams\s*=\s*$/.test(tail(outerLead)) ? membersOf("mizzle.ParamOptions") : [];

  const isInParentheses = lead.charAt(outer) === "(" && /[(,]\s*$/.test(tail(lead));
  const chain = /[\w.:]+(?=\s*$)/.exec(tail(isInParentheses ? outerLead : lead))?.[0].split(/[.:]/) ?? [];
  const name = chain.pop();
  const callee = named(chain.length > 0 ? resolve(chain, code) : API.globals, name);
  return membersOf(/\b(?:options|fields)\??: ([\w.]+)/.exec(callee?.type ?? "")?.[1]);
}

/** `code` ends just before the opening quote. */
function wordsFor(code: string, names: Names): Member[] {
  const plain = (name: string): Member => ({ name, type: "", about: "" });
  if (/\btexture\s*\(?\s*$/.test(tail(code))) return names.assets("image").map(plain);
  if (/\bmodel\s*\(?\s*$/.test(tail(code))) return names.assets("model").map(plain);
  if (/:sound\s*\(?\s*$/.test(tail(code))) return names.assets("sound").map(plain);
  if (/\brequire\s*\(?\s*$/.test(tail(code))) return names.modules().map(plain);
  const field = named(tableFields(code), /(\w+)\s*=\s*$/.exec(tail(code))?.[1]);
  return (field?.type.split("|") ?? []).flatMap((type) =>
    type.startsWith('"') ? [plain(type.slice(1, -1))] : (API.choices.get(type) ?? []),
  );
}

/** `before` is the script up to the start of the word in question. Undefined in a comment. */
export function candidatesAfter(before: string, names: Names): Candidates | undefined {
  const code = before.replace(COMMENT_OR_STRING, (found) => (found.startsWith("--") ? " " : "0"));
  const last = [...before.matchAll(COMMENT_OR_STRING)].at(-1);
  if (last && last.index + last[0].length === before.length) {
    return /^["']$/.test(last[0]) ? { kind: "word", members: wordsFor(code.slice(0, -1), names) } : undefined;
  }

  const [, chain, separator] = /(\w+(?:\.\w+)*)([.:])$/.exec(tail(code)) ?? [];
  if (chain === "fx.params") return { kind: "member", members: names.params() };
  if (chain) {
    const isMethod = (member: Member): boolean => member.type.startsWith("fun(self");
    const members = resolve(chain.split("."), code).filter((member) => isMethod(member) === (separator === ":"));
    return { kind: "member", members };
  }

  const fields = /[{,]$/.test(code.trimEnd().slice(-1)) ? tableFields(code) : [];
  return fields.length > 0 ? { kind: "field", members: fields } : { kind: "global", members: API.globals };
}
