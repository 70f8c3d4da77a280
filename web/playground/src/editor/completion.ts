import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { element, prose } from "../dom.js";
import type { Member } from "./api.js";
import { type Candidates, candidatesAfter, type Names } from "./candidates.js";
import { completionKeys } from "./completion-keys.js";

const KEYWORDS =
  "and break continue do else elseif end false for function if in ipairs local nil not or pairs print repeat require return then true until while";

function signatureOf({ name, type }: Member): string {
  const short = type.replaceAll("mizzle.", "").replace(/self: \w+(, )?/, "");
  if (short === "") return name;
  return short.startsWith("fun(") ? name + short.slice("fun".length) : `${name}: ${short}`;
}

function describe(member: Member): HTMLElement {
  const signature = element("code", { className: "signature" }, signatureOf(member));
  return element("div", { className: "api-doc" }, signature, element("p", {}, ...prose(member.about)));
}

/** In the middle of a name, a completion replaces the rest too: always in quotes, and elsewhere if it would repeat it. */
function inserter(text: string, isQuoted: boolean): NonNullable<Completion["apply"]> {
  return (view, completion, from, to) => {
    const after = view.state.sliceDoc(to, view.state.doc.lineAt(to).to);
    const rest = (isQuoted ? /^[\p{L}\p{N}_./-]*(?=["'])/u : /^\w*/).exec(after)?.[0] ?? "";
    const end = isQuoted || completion.label.endsWith(rest) ? to + rest.length : to;
    view.dispatch({
      ...insertCompletionText(view.state, text, from, end),
      annotations: pickedCompletion.of(completion),
    });
  };
}

function completionOf(member: Member, kind: Candidates["kind"], isAssigned: boolean): Completion {
  const text = kind === "field" && !isAssigned ? `${member.name} = ` : member.name;
  const completion: Completion = { label: member.name, boost: 1, apply: inserter(text, kind === "word") };
  if (member.type || member.about) completion.info = () => describe(member);
  if (member.type) completion.detail = member.type.replaceAll("mizzle.", "").replace(/^fun\(.*/, "function");
  return completion;
}

/** Lua's own words, and the script's locals and arguments. */
function plainWords(before: string): Completion[] {
  const declarations = before.matchAll(/\b(?:local function|local|for) ([\w, ]+)|\bfunction[\w. ]{0,80}\(([\w, ]*)\)/g);
  const declared = [...declarations].flatMap(([, names, params]) => (names ?? params ?? "").match(/\w+/g) ?? []);
  return [...new Set([...KEYWORDS.split(" "), ...declared])].map((label) => ({ label, apply: inserter(label, false) }));
}

function complete(context: CompletionContext, names: Names): CompletionResult | null {
  const quoted = context.matchBefore(/(?:texture|require|=)\s*\(?\s*["'][\w./-]*/);
  const word = context.matchBefore(quoted ? /[\w./-]*/ : /\w*/);
  if (!word) return null;
  const before = context.state.sliceDoc(0, word.from);
  const candidates = candidatesAfter(before, names);
  if (!candidates) return null;

  const { kind, members } = candidates;
  const needsALetter = kind === "global" || kind === "field";
  if (needsALetter && !context.explicit && !/^[a-z_]/i.test(word.text)) return null;
  const isAssigned = /^\w*\s*=/.test(context.state.sliceDoc(context.pos, context.pos + 40));
  const options = members.map((member) => completionOf(member, kind, isAssigned));
  if (kind === "global") options.push(...plainWords(before));
  return { from: word.from, options, validFor: /^\w*$/ };
}

function hover(view: EditorView, position: number, names: Names): Tooltip | null {
  const word = view.state.wordAt(position);
  if (!word) return null;
  const name = view.state.sliceDoc(word.from, word.to);
  const member = candidatesAfter(view.state.sliceDoc(0, word.from), names)?.members.find((one) => one.name === name);
  return member ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: describe(member) }) } : null;
}

/** Completes the API, and describes what the mouse is over. */
export function apiHelp(names: Names): Extension {
  return [
    autocompletion({ override: [(context) => complete(context, names)], icons: false, defaultKeymap: false }),
    completionKeys,
    hoverTooltip((view, position) => hover(view, position, names)),
  ];
}
