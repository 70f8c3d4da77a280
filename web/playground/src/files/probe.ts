// A file's extension proves nothing, and browsers forgive damage that the engine does not, so the engine is asked.

import { Mizzle } from "mizzle";
import { messageOf } from "../dom.js";
import type { Asset } from "./assets.js";
import { type AssetKind, assetPathOf, kindOf, scriptOf } from "./paths.js";

/** For each kind, what makes the effect `e` read the file `NAME`. */
const USES: Record<AssetKind, string> = {
  image: `local image = texture(NAME)
    e:emitter("one", { burst = 1, life = 1 }, function() quad { pos = vec3(0, 0, 0), size = 1, texture = image } end)`,
  model: `local shape = model(NAME)
    e:emitter("one", { burst = 1, life = 1 }, function() mesh { pos = vec3(0, 0, 0), model = shape } end)`,
  sound: "function e.init(fx) fx:sound(NAME) end",
};

/** Why the engine cannot read it; undefined if it can. */
export async function faultOf({ name, bytes }: Asset): Promise<string | undefined> {
  const script = `local e, NAME = effect {}, "${name}"\n${USES[kindOf(name)]}\nreturn e`;
  const engine = await Mizzle.create({ pack: { [scriptOf("probe")]: script, [assetPathOf(name)]: bytes } });
  engine.addEventListener("diagnostic", (event) => event.preventDefault());
  try {
    engine.setSound(true);
    engine.preload("probe");
    engine.play("probe");
    engine.update(0.1);
    return engine.problems()[0]?.message.replace(/^.*? cannot be used: /, "");
  } catch (error) {
    return messageOf(error);
  } finally {
    engine.dispose();
  }
}
