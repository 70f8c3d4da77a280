import { type Call, succeeded } from "./core.js";
import { finite } from "./error.js";
import { text, vec3 } from "./layouts.js";
import type { Layout } from "./memory.js";
import { MizzleInfo, MizzleParam } from "./structs.js";
import type { Info, Param, ParamValue } from "./types.js";

export const param: Layout<Param, never> = {
  ...MizzleParam,
  read(memory, at) {
    const { kind, name, about, min, max, number, vector, choices, choiceCount } = MizzleParam.read(memory, at);
    switch (kind) {
      case "number":
        return { kind, name, about, value: number, min, max };
      case "boolean":
        return { kind, name, about, value: number !== 0 };
      case "choice": {
        const words = memory.array(text, choices, choiceCount);
        return { kind, name, about, value: words[number] ?? "", choices: words };
      }
      default:
        return { kind, name, about, value: vector };
    }
  },
};

export function infoOf(call: Call, name: string): Info {
  const { native, memory, engine } = call;
  const key = memory.putText(name);
  const { isWeather, about, duration } = MizzleInfo.read(memory, succeeded(call, native._mizzle_info(engine, key)));
  const params = isWeather ? [] : memory.list(param, (index) => native._mizzle_list_params(engine, key, index));
  return { isWeather, about, duration, params };
}

/** Returns whether it was taken. */
export function setParam({ native, memory, engine }: Call, handle: bigint, name: string, value: ParamValue): boolean {
  const key = memory.putText(name);
  switch (typeof value) {
    case "number":
      return !!native._mizzle_set_param_number(engine, handle, key, finite(value, name));
    case "boolean":
      return !!native._mizzle_set_param_bool(engine, handle, key, value);
    case "string":
      return !!native._mizzle_set_param_text(engine, handle, key, memory.putText(value, name));
    default:
      return !!native._mizzle_set_param_vector(engine, handle, key, memory.put(vec3, value, name));
  }
}
