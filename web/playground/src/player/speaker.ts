import type { Mizzle } from "mizzle";
import { Mixer } from "mizzle/audio";

/** Plays the sounds of whichever engine is running. While it is off, no sound is fetched or decoded. */
export class Speaker {
  #engine: Mizzle | undefined;
  #mixer: Mixer | undefined;
  #isOn = false;

  connect(engine: Mizzle | undefined): void {
    this.#engine = engine;
    this.setOn(this.#isOn);
  }

  setOn(isOn: boolean): void {
    this.#isOn = isOn;
    this.#mixer?.dispose();
    this.#mixer = isOn && this.#engine?.isAlive ? new Mixer(this.#engine) : undefined;
  }

  update(): void {
    this.#mixer?.update();
  }

  /** Until the next update. */
  silence(): void {
    this.#mixer?.silence();
  }
}
