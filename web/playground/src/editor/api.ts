// The script API, read from the annotations that the Lua language server uses.

import annotations from "../../../../include/mizzle.d.lua?raw";

export interface Member {
  name: string;
  /** As it is written there: `number`, `mizzle.Vec` or `fun(x: number): number`. */
  type: string;
  about: string;
}

export interface Api {
  globals: Member[];
  /** By names such as "mizzle.Quad". */
  classes: Map<string, Member[]>;
  /** The words that an alias such as "mizzle.Blend" stands for. */
  choices: Map<string, Member[]>;
}

/** A type ends at the first space that is outside brackets and follows no colon or comma. */
function splitType(text: string): { type: string; about: string } {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if ("({<[".includes(character)) depth++;
    if (")}>]".includes(character)) depth--;
    if (character === " " && depth === 0 && !":,".includes(text.charAt(at - 1))) {
      return { type: text.slice(0, at), about: text.slice(at + 1) };
    }
  }
  return { type: text, about: "" };
}

function fieldsOf(block: string): Member[] {
  return [...block.matchAll(/^---@field (?!private)(\w+)\?? (.*)$/gm)].map(([, name = "", rest = ""]) => ({
    name,
    ...splitType(rest),
  }));
}

function functionOf(block: string, name: string): Member {
  const params = [...block.matchAll(/^---@param (\S+) (.*)$/gm)].map(
    ([, param, rest = ""]) => `${param}: ${splitType(rest).type}`,
  );
  const results = [...block.matchAll(/^---@return (\S+)/gm)].map(([, type]) => type);
  const about = [...block.matchAll(/^---(?!@)(.*)$/gm)].map(([, line]) => line).join(" ");
  return { name, type: `fun(${params.join(", ")})${results.length > 0 ? `: ${results.join(", ")}` : ""}`, about };
}

function parse(text: string): Api {
  const api: Api = { globals: [], classes: new Map(), choices: new Map() };
  const tables = new Map<string, Member[]>();
  for (const block of text.split(/\r?\n\r?\n/)) {
    const [, className, parent = ""] = /^---@class ([\w.]+)(?:: ([\w.]+))?/m.exec(block) ?? [];
    if (className) {
      const fields = [...(api.classes.get(parent) ?? []), ...fieldsOf(block)];
      api.classes.set(className, fields);
      const table = /^(\w+) = \{\}/m.exec(block)?.[1];
      if (table) {
        tables.set(table, fields);
        api.globals.push({ name: table, type: className, about: "" });
      }
    }

    const alias = /^---@alias ([\w.]+)/m.exec(block)?.[1];
    if (alias) {
      const words = [...block.matchAll(/^---\| "(\w+)" # (.*)$/gm)];
      api.choices.set(
        alias,
        words.map(([, name = "", about = ""]) => ({ name, type: "", about })),
      );
    }

    const [, table, name] = /^function (?:(\w+)\.)?(\w+)\(/m.exec(block) ?? [];
    if (name) (table ? tables.get(table) : api.globals)?.push(functionOf(block, name));
  }
  return api;
}

export const API: Api = parse(annotations);
