// Plays a recording and prints its digest, under Node or Bun.

import { readFileSync } from "node:fs";
import { Player } from "../js/bitfall.js";

const player = new Player(readFileSync(process.argv[2]));
while (player.advance());
console.log(player.world.digest());
