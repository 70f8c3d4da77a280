// The kinds of control that the scene's settings and an effect's params are made of.

import type { Vec3 } from "mizzle";
import { element } from "../dom.js";
import { colourOf } from "../player/tuning.js";

export interface Field<Value> {
  row: HTMLElement;
  show: (value: Value) => void;
}

export interface Range {
  min: number;
  max: number;
  step?: number;
}

const ANY: Range = { min: -Infinity, max: Infinity };

export function rowOf(label: string, ...controls: HTMLElement[]): HTMLElement {
  const name = element("span", { className: "name", ariaHidden: "true" }, label);
  return element("div", { className: "field" }, name, element("div", { className: "inputs" }, ...controls));
}

/** Leaves alone what is being typed in or dragged. */
function showIn(input: HTMLInputElement, value: string): void {
  if (!input.matches(":active, [type=number]:focus, [type=color]:focus")) input.value = value;
}

function rounded(value: number): string {
  return String(Number(value.toPrecision(4)));
}

/** What is typed takes effect at once if it is in range. Once it is entered, the box shows the value that is in use. */
export function numberBox(ariaLabel: string, set: (value: number) => void, { min, max }: Range = ANY): Field<number> {
  const box = element("input", { type: "number", step: "any", ariaLabel });
  if (Number.isFinite(min)) box.min = String(min);
  if (Number.isFinite(max)) box.max = String(max);
  let inUse = 0;
  box.oninput = () => box.valueAsNumber >= min && box.valueAsNumber <= max && set(box.valueAsNumber);
  box.onchange = () => {
    if (box.validity.rangeOverflow || box.validity.rangeUnderflow) set(box.validity.rangeOverflow ? max : min);
    box.value = rounded(inUse);
  };
  const show = (value: number): void => {
    if (value !== box.valueAsNumber) showIn(box, rounded(value));
    inUse = value;
  };
  return { row: box, show };
}

/** A slider needs both bounds; without them there is only the box. */
export function numberField(label: string, { min, max, step }: Range, set: (value: number) => void): Field<number> {
  const slider = element("input", { type: "range", ariaLabel: label, min: String(min), max: String(max) });
  slider.step = String(step ?? 10 ** Math.floor(Math.log10((max - min) / 100)));
  const show = (value: number): void => {
    showIn(slider, String(value));
    box.show(value);
    slider.style.setProperty("--share", `${(100 * (value - min)) / (max - min)}%`);
  };
  const change = (value: number): void => {
    show(value);
    set(value);
  };
  const box = numberBox(`${label}, as a number`, change, { min, max });
  slider.oninput = () => change(slider.valueAsNumber);
  return { row: Number.isFinite(max - min) ? rowOf(label, slider, box.row) : rowOf(label, box.row), show };
}

export function vectorField(label: string, set: (value: Vec3) => void): Field<Vec3> {
  let shown: Vec3 = [0, 0, 0];
  const boxes = ["x", "y", "z"].map((axis, index) =>
    numberBox(`${label} ${axis}`, (value) => {
      show(shown.with(index, value) as Vec3);
      set(shown);
    }),
  );
  const show = (value: Vec3): void => {
    shown = value;
    for (const [index, box] of boxes.entries()) box.show(value[index] ?? 0);
  };
  return { row: rowOf(label, ...boxes.map(({ row }) => row)), show };
}

export function colourField(label: string, set: (value: Vec3) => void): Field<Vec3> {
  const well = element("input", { type: "color", ariaLabel: label });
  const code = element("code");
  well.oninput = () => set(colourOf(well.value));
  const show = (value: Vec3): void => {
    const bytes = value.map((channel) => Math.round(Math.min(Math.max(channel, 0), 1) * 255));
    code.textContent = `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    showIn(well, code.textContent);
  };
  return { row: rowOf(label, well, code), show };
}

export function switchField(label: string, set: (value: boolean) => void): Field<boolean> {
  const box = element("input", {
    type: "checkbox",
    role: "switch",
    ariaLabel: label,
    onchange: () => set(box.checked),
  });
  const show = (value: boolean): void => {
    box.checked = value;
  };
  return { row: rowOf(label, box), show };
}

export function menuField(label: string, choices: string[], set: (value: string) => void): Field<string> {
  const options = choices.map((value) => element("option", { value }, value));
  const menu = element("select", { ariaLabel: label, onchange: () => set(menu.value) }, ...options);
  const show = (value: string): void => {
    if (menu.value !== value) menu.value = value;
  };
  return { row: rowOf(label, menu), show };
}

/** All the choices in a row. Pressing the chosen one sets it again, which puts a camera back. */
export function segmentedField<Choice extends string>(
  label: string,
  choices: readonly Choice[],
  set: (value: Choice) => void,
): Field<Choice> {
  const radios = choices.map((value) =>
    element("input", { type: "radio", name: label, value, onclick: () => set(value) }),
  );
  const labels = radios.map((radio) => element("label", {}, radio, radio.value));
  const show = (value: Choice): void => {
    for (const radio of radios) radio.checked = radio.value === value;
  };
  const group = element("div", { className: "segments", role: "radiogroup", ariaLabel: label }, ...labels);
  return { row: rowOf(label, group), show };
}
