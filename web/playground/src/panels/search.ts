// How the words in the gallery's search box match a card.

/** Shorter names would be found inside too many other words. */
const SHORTEST_PART = 3;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Roughly. It only has to give the same for the forms of one word: "leaves" and "leaf", or "glowing" and "glows". */
function stemOf(word: string): string {
  const stem = word
    .replace(/ves$/, "f")
    .replace(/ies$/, "y")
    .replace(/(ing|ed|es|s|e)$/, "");
  return stem.length >= SHORTEST_PART ? stem : word;
}

/** Every word must be in the card's text, in some form, or be built on its name, as "thunderstorm" and "foggy" are. */
export function matches(search: string, name: string, text: string): boolean {
  const words = wordsOf(`${name} ${text}`);
  const parts = wordsOf(name).filter((part) => part.length >= SHORTEST_PART);
  return wordsOf(search).every(
    (wanted) =>
      words.some((word) => word.includes(wanted) || stemOf(word) === stemOf(wanted)) ||
      parts.some((part) => wanted.startsWith(part) || wanted.endsWith(part)),
  );
}

/** Of the names that match, the one that Enter opens. */
export function bestMatch(search: string, names: string[]): string | undefined {
  const words = wordsOf(search);
  const wanted = words.join("_");
  return (
    names.find((name) => name === wanted) ??
    names.find((name) => stemOf(name) === stemOf(wanted)) ??
    names.find((name) => name.includes(wanted)) ??
    names[0]
  );
}
