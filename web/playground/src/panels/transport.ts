// What lies over the scene: pause, restart and mute, the figures, and the reason when nothing is drawn.

import { byId } from "../dom.js";
import { tell } from "../notices.js";
import type { Player, Report } from "../player/player.js";
import { prefer, preferred } from "../preferences.js";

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

function wireSound(player: Player): void {
  const setSound = (isOn: boolean): void => {
    player.speaker.setOn(isOn);
    byId("sound").ariaPressed = String(isOn);
    byId("sound").title = isOn ? "Mute" : "Turn the sound on";
  };
  byId("sound").onclick = () => {
    setSound(byId("sound").ariaPressed !== "true");
    prefer("sound", byId("sound").ariaPressed === "true");
  };
  setSound(preferred("sound") ?? false);
}

export function wireTransport(player: Player): void {
  wireSound(player);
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
    if (event.key.toLowerCase() === "m") byId("sound").click();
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
