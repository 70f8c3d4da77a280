// Drives the built site: run `npx vite build playground` first.

import { access } from "./playground-access.js";
import { editing } from "./playground-editing.js";
import { keeping } from "./playground-keeping.js";
import { sharing } from "./playground-sharing.js";
import { visitorTests } from "./playground-support.js";

const test = visitorTests();
for (const declare of [editing, sharing, keeping, access]) declare(test);
