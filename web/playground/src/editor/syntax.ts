import { HighlightStyle, StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { API } from "./api.js";
import { indentation } from "./indentation.js";

const API_NAMES = new Set(API.globals.map(({ name }) => name));

/** Lua, with mizzle's functions and the keys of tables picked out. */
const mizzleLua: StreamParser<unknown> = {
  ...lua,
  token(stream, state) {
    const style = lua.token(stream, state);
    if (style !== "variable") return style;
    const isDeclared = /\b(local|for)\b[\w, ]*$/.test(
      stream.string.slice(Math.max(stream.start - 80, 0), stream.start),
    );
    if (!isDeclared && stream.match(/^\s*=(?!=)/, false)) return "property";
    return API_NAMES.has(stream.current().split(".")[0] ?? "") ? "builtin" : style;
  },
};

const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, color: "#c6a5f5" },
    { tag: tags.standard(tags.variableName), color: "#6fd0f2" },
    { tag: tags.propertyName, color: "#9fb8dc" },
    { tag: tags.string, color: "#a6d99b" },
    { tag: [tags.number, tags.atom], color: "#f2b880" },
    { tag: tags.comment, color: "#8290a3" },
  ]),
);

export const luaSyntax: Extension = [StreamLanguage.define(mizzleLua), indentation, colours];
export const tomlSyntax: Extension = [StreamLanguage.define(toml), colours];
