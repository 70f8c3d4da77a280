// Drives the built site: run `npx vite build playground` first.

import { access } from "./playground/access.js";
import { assets } from "./playground/assets.js";
import { controls } from "./playground/controls.js";
import { downloading } from "./playground/downloading.js";
import { editing } from "./playground/editing.js";
import { gallery } from "./playground/gallery.js";
import { history } from "./playground/history.js";
import { keeping } from "./playground/keeping.js";
import { problems } from "./playground/problems.js";
import { release } from "./playground/release.js";
import { sharing } from "./playground/sharing.js";
import { visitorTests } from "./playground/visitor.js";
import { world } from "./playground/world.js";

const test = visitorTests();
const topics = [editing, problems, controls, world, gallery, keeping, history, assets];
for (const declare of [...topics, sharing, downloading, release, access]) declare(test);
