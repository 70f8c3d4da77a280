// The list of sounds, and the bundled files, which are not in the module.

import type { Call } from "./core.js";
import { download } from "./download.js";
import { MizzleError } from "./error.js";
import { MizzleSound } from "./structs.js";
import type { Clip, Diagnostic, Sound } from "./types.js";

const BUNDLED = [
  "blast.ogg",
  "chime.ogg",
  "fire.ogg",
  "hail.ogg",
  "hit.ogg",
  "hum.ogg",
  "ice.ogg",
  "meteor.ogg",
  "pop.ogg",
  "rain_heavy.ogg",
  "rain_light.ogg",
  "shatter.ogg",
  "slash.ogg",
  "thunder_far.ogg",
  "thunder_near.ogg",
  "whoosh.ogg",
  "wind.ogg",
  "zap.ogg",
] as const;
const FOLDER = "assets/";
/** Bytes of samples. Beyond this, the clips that were heard longest ago are forgotten, and copied again if need be. */
const MOST_KEPT = 32 << 20;

export type BundledSound = (typeof BUNDLED)[number];

/** The address of each bundled sound. */
export type SoundAddresses = Record<BundledSound, string | URL>;

/** A layer of a pack, whose files are fetched when the engine first asks for them. */
export class BundledSounds {
  #addresses: Record<string, string | URL> = {};
  readonly #files = new Map<string, Uint8Array>();
  readonly #fetches = new Map<string, Promise<void>>();
  /** The fetches that have failed. */
  problems: Diagnostic[] = [];
  /** Those of them that the game has yet to hear of. */
  readonly news: Diagnostic[] = [];

  /** Whatever has failed is tried again. */
  locate(addresses: SoundAddresses): void {
    this.#addresses = { ...addresses };
    for (const { file } of this.problems) this.#fetches.delete(file);
    this.problems = [];
  }

  paths(): string[] {
    return BUNDLED.map((name) => FOLDER + name);
  }

  /** One that has failed stays "later", or the engine would add an error of its own for each effect that plays it. */
  get(path: string): Uint8Array | "later" {
    this.#request(path);
    return this.#files.get(path) ?? "later";
  }

  async preload(names: readonly BundledSound[] = BUNDLED): Promise<void> {
    const unknown = names.find((name) => !BUNDLED.includes(name));
    if (unknown !== undefined) throw new MizzleError(`there is no bundled sound \`${unknown}\``);
    await Promise.all(names.map((name) => this.#request(FOLDER + name)));
  }

  #request(path: string): Promise<void> {
    const fetching = this.#fetches.get(path) ?? this.#fetch(path);
    this.#fetches.set(path, fetching);
    return fetching;
  }

  async #fetch(file: string): Promise<void> {
    const address = this.#addresses[file.slice(FOLDER.length)];
    try {
      if (!address)
        throw new Error('this sound has no address: pass `bundledSounds` from "mizzle/audio" to `setSound`');
      this.#files.set(file, new Uint8Array(await download(address)));
    } catch (error) {
      const { message } = error as Error;
      const text = `${file}: ${message}`;
      const problem = { severity: "error", file, line: 0, message, excerpt: "", hint: "", text } as const;
      this.problems.push(problem);
      this.news.push(problem);
    }
  }
}

/** Reads the list, and copies each clip's samples out of the module once. */
export class SoundList {
  /** By id, from the one that was heard longest ago. */
  readonly #clips = new Map<number, Clip>();
  #bytes = 0;

  read({ native, memory, engine }: Call): Sound[] {
    const found = memory.list(MizzleSound, (index) => native._mizzle_sound(engine, index));
    const sounds = found.map(({ clip: id, path, samples, frameCount, channels, sampleRate, hasPos, pos, ...rest }) => {
      let clip = this.#clips.get(id);
      if (!clip) {
        const copy = new Int16Array(memory.bytes.buffer, samples, frameCount * channels).slice();
        clip = { id, path, samples: copy, channels, sampleRate };
        this.#bytes += copy.byteLength;
      }
      this.#clips.delete(id);
      this.#clips.set(id, clip);
      return { ...rest, clip, pos: hasPos ? pos : null };
    });
    for (const clip of this.#clips.values()) {
      if (this.#bytes <= MOST_KEPT || sounds.some((sound) => sound.clip === clip)) break;
      this.#clips.delete(clip.id);
      this.#bytes -= clip.samples.byteLength;
    }
    return sounds;
  }
}
