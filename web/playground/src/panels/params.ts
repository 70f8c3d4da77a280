import type { Param } from "mizzle";
import { byId, element, prose } from "../dom.js";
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

/** Returns what shows a control for each param. */
export function paramsPanel(set: (name: string, value: Value) => void): (params: Param[]) => void {
  let fields: Field<never>[] = [];

  const build = (params: Param[]): HTMLElement[] => {
    fields = params.map((param) => {
      const field = fieldOf(param, (value) => set(param.name, value));
      if (param.about) field.row.append(element("p", { className: "about" }, ...prose(param.about)));
      return field;
    });
    const none = prose("Nothing to tune. Each entry of an effect's `params` gets a control here.");
    return params.length > 0 ? fields.map(({ row }) => row) : [element("p", { className: "empty" }, ...none)];
  };

  return (params) => {
    const shapes = params.map(({ value, ...shape }) => shape);
    redraw(byId("params"), shapes, () => build(params));
    // Each field was made for its param's kind.
    for (const [index, { value }] of params.entries()) fields[index]?.show(value as never);
  };
}
