import { bundledSounds, soundsIn } from "./audio/bundled.js";
import { Voice } from "./audio/voice.js";
import type { Mizzle } from "./engine.js";
import { between } from "./error.js";
import type { Clip } from "./types.js";

export { bundledSounds };

/** After one of these, a browser lets a page make sound. */
const GESTURES = ["pointerdown", "pointerup", "touchend", "keydown"];
const LOUDEST = 16;
/** A browser may refuse a buffer of a lower sample rate. Such a clip is played more slowly instead. */
const LEAST_RATE = 8000;

export interface MixerOptions {
  /** By default the destination's, or else one of its own, which starts at the player's first click or key. */
  context?: BaseAudioContext | undefined;
  /** The context's by default. */
  destination?: AudioNode | undefined;
  /** The folder that holds the bundled sounds, if they are not where the package has them. */
  baseUrl?: string | URL | undefined;
}

/** Turns an engine's sound on, and plays it through WebAudio. An engine should have only one. */
export class Mixer {
  readonly engine: Mizzle;
  readonly context: BaseAudioContext;
  readonly #ownContext: AudioContext | undefined;
  readonly #output: GainNode;
  readonly #voices = new Map<number, Voice>();
  readonly #buffers = new WeakMap<Clip, AudioBuffer>();
  readonly #life = new AbortController();
  #volume = 1;

  constructor(engine: Mizzle, { context, destination, baseUrl }: MixerOptions = {}) {
    this.engine = engine;
    const given = context ?? destination?.context;
    this.#ownContext = given ? undefined : new AudioContext();
    this.context = given ?? (this.#ownContext as AudioContext);
    this.#output = new GainNode(this.context);
    this.#output.connect(destination ?? this.context.destination);
    engine.setSound(true, baseUrl === undefined ? bundledSounds : soundsIn(baseUrl));

    const { signal } = this.#life;
    for (const gesture of GESTURES) {
      addEventListener(gesture, () => this.#ownContext?.resume().catch(() => {}), { signal, capture: true });
    }
    // A hidden tab has no frames, so its loops would otherwise go on as they were.
    document.addEventListener("visibilitychange", () => document.hidden && this.silence(), { signal });
  }

  /** Multiplies the amplitude of all its sounds. It is 1 at first. */
  get volume(): number {
    return this.#volume;
  }

  set volume(volume: number) {
    this.#volume = between(volume, "volume", 0, LOUDEST);
    const { gain } = this.#output;
    if (this.#voices.size > 0) gain.setTargetAtTime(volume, this.context.currentTime, 0.02);
    else gain.cancelScheduledValues(0).setValueAtTime(volume, 0);
  }

  /** Starts, steers and ends sounds, so that the engine's list is what is heard. Call it after each `engine.update`. */
  update(): void {
    if (this.#life.signal.aborted) return;
    // What was started in a suspended context would all sound at once when it resumed.
    const isHeard = this.context.state === "running" || this.context instanceof OfflineAudioContext;
    // A paused sound is started again at its `time`.
    const sounds = isHeard ? this.engine.sounds().filter(({ pitch }) => pitch > 0) : [];
    for (const [id, voice] of this.#voices) {
      if (sounds.some((sound) => sound.id === id && sound.clip.id === voice.clipId)) continue;
      voice.fadeOut();
      this.#voices.delete(id);
    }
    for (const sound of sounds) {
      const voice = this.#voices.get(sound.id);
      if (voice) voice.steer(sound);
      else this.#voices.set(sound.id, new Voice(sound, this.#bufferOf(sound.clip), this.#output));
    }
  }

  /** Fades everything out until the next `update`, for a game that stops its frames to pause. */
  silence(): void {
    for (const voice of this.#voices.values()) voice.fadeOut();
    this.#voices.clear();
  }

  /** Ends its sounds, and turns the engine's sound off. It closes the context only if it made it. */
  dispose(): void {
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    this.silence();
    this.#ownContext?.close().catch(() => {});
    if (this.engine.isAlive) this.engine.setSound(false);
  }

  #bufferOf(clip: Clip): AudioBuffer {
    const known = this.#buffers.get(clip);
    if (known) return known;
    const { samples, channels, sampleRate } = clip;
    const length = samples.length / channels;
    const buffer = new AudioBuffer({
      length,
      numberOfChannels: channels,
      sampleRate: Math.max(sampleRate, LEAST_RATE),
    });
    for (let channel = 0; channel < channels; channel++) {
      const data = buffer.getChannelData(channel);
      for (let at = 0; at < length; at++) data[at] = (samples[at * channels + channel] as number) / 32768;
    }
    this.#buffers.set(clip, buffer);
    return buffer;
  }
}
