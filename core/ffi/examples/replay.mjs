// Plays a recording and prints its digest, under Node or Bun.

import { readFileSync } from "node:fs";
import { Replay } from "../js/bitfall.js";

const replay = new Replay(readFileSync(process.argv[2]));
while (replay.advance());
console.log(replay.world.digest());
