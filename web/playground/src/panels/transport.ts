// What lies over the scene: pause and restart, the figures, and the reason when nothing is drawn.

import { byId } from "../dom.js";
import { tell } from "../notices.js";
import type { Player, Report } from "../player/player.js";

export function showTrouble(reason: string | undefined): void {
  byId("trouble").hidden = reason === undefined;
  byId("trouble").textContent = reason ?? "";
}

export function showFigures({ time, particles, drawCalls }: Report): void {
  const counted = (count: number, noun: string): string =>
    `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;
  byId("clock").textContent = `${time.toFixed(1)} s`;
  byId("cost").textContent = `${counted(particles, "particle")} · ${counted(drawCalls, "draw call")}`;
}

export function wireTransport(player: Player): void {
  const setPaused = (isPaused: boolean): void => {
    player.setPaused(isPaused);
    byId("pause").classList.toggle("paused", isPaused);
    byId("pause-label").textContent = isPaused ? "Play" : "Pause";
  };
  byId("pause").onclick = () => setPaused(!player.isPaused);
  byId("restart").onclick = () => player.restart();
  byId("canvas").addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === "r") player.restart();
    if (event.key !== " ") return;
    event.preventDefault();
    setPaused(!player.isPaused);
  });

  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  const followPreference = (): void => {
    player.setFlashes(!reducedMotion.matches);
    if (!reducedMotion.matches) return;
    setPaused(true);
    tell("Paused, with flashes off, because your system asks for reduced motion. Edits still show.");
  };
  reducedMotion.addEventListener("change", followPreference);
  followPreference();
}
