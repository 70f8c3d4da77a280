import type { Param } from "mizzle";
import { byId, element, prose } from "../dom.js";
import type { Control } from "../player/tuning.js";
import type { Value } from "../scene.js";
import { colourField, type Field, menuField, numberField, switchField, vectorField } from "./fields.js";
import { redraw } from "./redraw.js";

function fieldOf(param: Param, set: (value: Value) => void): Field<never> {
  switch (param.kind) {
    case "number":
      return numberField(param.name, param, set);
    case "vector":
      return vectorField(param.name, set);
    case "color":
      return colourField(param.name, set);
    case "boolean":
      return switchField(param.name, set);
    case "choice":
      return menuField(param.name, param.choices, set);
  }
}

function groupOf(layer: string): HTMLElement {
  return layer ? element("div", { role: "group", ariaLabel: layer }, element("h3", {}, layer)) : element("div");
}

/** Returns what shows a control for each param. A weather's are grouped by layer. */
export function paramsPanel(set: (key: string, value: Value) => void): (controls: Control[]) => void {
  let fields: Field<never>[] = [];

  const build = (controls: Control[]): HTMLElement[] => {
    const groups = new Map<string, HTMLElement>();
    fields = controls.map(({ key, layer, param }) => {
      const field = fieldOf(param, (value) => set(key, value));
      if (param.about) field.row.append(element("p", { className: "about" }, ...prose(param.about)));
      const group = groups.get(layer) ?? groupOf(layer);
      group.append(field.row);
      groups.set(layer, group);
      return field;
    });
    const none = prose("Nothing to tune. Each entry of an effect's `params` gets a control here.");
    return controls.length > 0 ? [...groups.values()] : [element("p", { className: "empty" }, ...none)];
  };

  return (controls) => {
    const shapes = controls.map(({ key, param: { value, ...shape } }) => [key, shape]);
    redraw(byId("params"), shapes, () => build(controls));
    // Each field was made for its param's kind.
    for (const [index, { param, tuned }] of controls.entries()) fields[index]?.show((tuned ?? param.value) as never);
  };
}
