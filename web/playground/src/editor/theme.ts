import { EditorView } from "@codemirror/view";

export const theme = EditorView.theme(
  {
    "&": { height: "100%", color: "var(--text)", fontSize: "var(--code-size)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
    ".cm-content": { padding: "10px 0" },
    ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
    ".cm-gutters": { background: "var(--well)", color: "#738094", border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { padding: "0 10px 0 14px" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "transparent" },
    "&.cm-focused .cm-activeLine": { background: "#ffffff08" },
    "&.cm-focused .cm-activeLineGutter": { color: "var(--text)" },
    ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
      background: "#2b4a68",
    },
    ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { background: "#6fd0f226" },
    ".cm-line.marked-error, &.cm-focused .cm-line.marked-error": {
      "--tone": "var(--error)",
      background: "#ff7b7226",
    },
    ".cm-line.marked-warning, &.cm-focused .cm-line.marked-warning": {
      "--tone": "var(--warning)",
      background: "#e9bb5c1f",
    },
    ".cm-tooltip": { background: "var(--raised)", border: "1px solid var(--edge)", borderRadius: "6px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxHeight: "16em", padding: "3px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px", borderRadius: "4px" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "#2b4a68", color: "#fff" },
    ".cm-completionMatchedText": { color: "var(--accent)", textDecoration: "none" },
    ".cm-completionDetail": { color: "var(--dim)", fontStyle: "normal", marginLeft: "1.2em" },
    ".cm-tooltip.cm-completionInfo": { padding: "0", whiteSpace: "normal" },
    ".cm-panels": { background: "var(--panel)", color: "var(--text)" },
    ".cm-search label": { display: "inline-flex", alignItems: "center", verticalAlign: "middle" },
    ".cm-search input[type=checkbox]": { height: "auto" },
    ".cm-button": { background: "var(--raised)", border: "1px solid var(--edge)", borderRadius: "4px" },
    ".cm-textfield": { border: "1px solid var(--edge)", borderRadius: "4px" },
  },
  { dark: true },
);
