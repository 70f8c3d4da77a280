import { button, byId, element } from "../dom.js";
import type { Period } from "../player/world.js";
import { redraw } from "./redraw.js";

function lengthOf({ start, end }: Period): string {
  const seconds = end - start;
  return seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** A climate's weathers last for minutes, so each is a button that goes to it. The first is the present one. */
export function showForecast(periods: Period[], goTo: (period: Period) => void): void {
  const isClimate = periods.length > 0;
  byId("params-title").textContent = isClimate ? "Forecast" : "Params";
  byId("forecast").hidden = !isClimate;
  for (const id of ["params", "reset-params"]) byId(id).hidden = isClimate;
  redraw(byId("forecast"), periods, () =>
    periods.map((period, index) => {
      const row = button(period.weather, () => goTo(period), "button quiet");
      row.append(element("span", {}, `${index === 0 ? "now, " : ""}for ${lengthOf(period)}`));
      row.ariaCurrent = String(index === 0);
      return element("li", {}, row);
    }),
  );
}
