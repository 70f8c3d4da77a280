import template from "../../../../src/bin/mizzle/commands/templates/effect.lua?raw";
import { byId } from "../dom.js";

function objectionTo(name: string, taken: string[]): string {
  if (!/^[a-z][a-z0-9_]*$/.test(name)) return "Use small letters, digits and underscores, and begin with a letter.";
  return taken.includes(name) ? `There is already an effect or a weather called ${name}.` : "";
}

/** Asks for a name. The script is the one that `mizzle new` starts from. */
export function askForNewEffect(takenNames: () => string[], create: (name: string, script: string) => void): void {
  const input = byId<HTMLInputElement>("new-name");
  const taken = takenNames();
  let number = 1;
  while (taken.includes(`effect_${number}`)) number++;
  input.value = `effect_${number}`;
  input.setCustomValidity("");
  const check = (): void => input.setCustomValidity(objectionTo(input.value, takenNames()));
  input.oninput = check;
  byId("new-form").onsubmit = (event) => {
    // Another tab may have taken the name meanwhile.
    check();
    if (input.reportValidity()) create(input.value, template);
    else event.preventDefault();
  };
  byId<HTMLDialogElement>("new-dialog").showModal();
  input.select();
}
