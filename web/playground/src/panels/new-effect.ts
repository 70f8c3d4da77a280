import template from "../../../../src/bin/mizzle/commands/templates/effect.lua?raw";
import { byId } from "../dom.js";

function objectionTo(name: string, taken: string[]): string {
  if (!/^[a-z][a-z0-9_]*$/.test(name)) return "Use small letters, digits and underscores, and begin with a letter.";
  return taken.includes(name) ? `There is already an effect or a weather called ${name}.` : "";
}

/** Asks for a name. The script is the one that `mizzle new` starts from. */
export function askForNewEffect(taken: string[], create: (name: string, script: string) => void): void {
  const input = byId<HTMLInputElement>("new-name");
  let number = 1;
  while (taken.includes(`effect_${number}`)) number++;
  input.value = `effect_${number}`;
  input.setCustomValidity("");
  input.oninput = () => input.setCustomValidity(objectionTo(input.value, taken));
  byId("new-form").onsubmit = () => create(input.value, template);
  byId<HTMLDialogElement>("new-dialog").showModal();
  input.select();
}
