import type { Sound } from "../types.js";

/** Seconds over which a change is made, so that it does not click. */
const GLIDE = 0.05;
/** Seconds. A sound that is no further in than this starts from its beginning, so that it keeps its attack. */
const LATE = 0.1;
/** In decibels: a filter with no peak at its cutoff. */
const FLAT = -3.01;

/** A parameter that glides to each new value. */
class Dial {
  readonly #param: AudioParam;
  #goal: number;

  constructor(param: AudioParam, value: number) {
    this.#param = param;
    this.#goal = value;
    param.value = value;
  }

  turn(goal: number, now: number): void {
    if (goal === this.#goal) return;
    this.#goal = goal;
    this.#param.setTargetAtTime(goal, now, GLIDE / 3);
  }
}

/** One sound of the list, as a chain of nodes. */
export class Voice {
  /** Of its clip. */
  readonly clipId: number;
  readonly #context: BaseAudioContext;
  readonly #source: AudioBufferSourceNode;
  /** The buffer's seconds in each of the clip's. */
  readonly #pace: number;
  readonly #dials: Record<"pitch" | "cutoff" | "left" | "right", Dial>;

  constructor(sound: Sound, buffer: AudioBuffer, destination: AudioNode) {
    const { context } = destination;
    const source = new AudioBufferSourceNode(context, { buffer, loop: sound.isLooping });
    // The filter also makes two channels of one.
    const filter = new BiquadFilterNode(context, { Q: FLAT, channelCount: 2, channelCountMode: "explicit" });
    const splitter = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
    const merger = new ChannelMergerNode(context, { numberOfInputs: 2 });
    source.connect(filter).connect(splitter);
    merger.connect(destination);
    source.onended = () => merger.disconnect();
    this.clipId = sound.clip.id;
    this.#context = context;
    this.#source = source;
    this.#pace = sound.clip.sampleRate / buffer.sampleRate;

    const isLate = sound.time > LATE;
    const side = (channel: 0 | 1): Dial => {
      const node = new GainNode(context);
      splitter.connect(node, channel).connect(merger, 0, channel);
      return new Dial(node.gain, isLate || sound.isLooping ? 0 : gainsOf(sound)[channel]);
    };
    this.#dials = {
      pitch: new Dial(source.playbackRate, sound.pitch * this.#pace),
      cutoff: new Dial(filter.frequency, this.#cutoffOf(sound)),
      left: side(0),
      right: side(1),
    };
    this.steer(sound);
    source.start(0, isLate ? sound.time * this.#pace : 0);
  }

  steer(sound: Sound): void {
    const now = this.#context.currentTime;
    const [left, right] = gainsOf(sound);
    this.#dials.pitch.turn(sound.pitch * this.#pace, now);
    this.#dials.cutoff.turn(this.#cutoffOf(sound), now);
    this.#dials.left.turn(left, now);
    this.#dials.right.turn(right, now);
  }

  fadeOut(): void {
    const now = this.#context.currentTime;
    this.#dials.left.turn(0, now);
    this.#dials.right.turn(0, now);
    this.#source.stop(now + 3 * GLIDE);
  }

  #cutoffOf({ cutoff }: Sound): number {
    return Math.min(cutoff, this.#context.sampleRate / 2);
  }
}

/** As on the desktop: of constant power, and whole in the middle. A `StereoPannerNode` would halve a mono clip's. */
function gainsOf({ gain, pan }: Sound): [left: number, right: number] {
  return [gain * Math.sqrt(1 - pan), gain * Math.sqrt(1 + pan)];
}
