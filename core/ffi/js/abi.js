// Generated from bitfall.h by generate.js.

/** @type {Record<string, string[]>} */
export const ENUMS = {
  arrival: ["newest","late","duplicate","expired"],
  curve: ["linear","hermite"],
  status: ["ok","null","misaligned","shortBlock","staleHandle","badArgument","shortBuffer","noRoom","refused","badSize","maskSize","limitTooHigh","full","unknownId","outsideWorld","terrainNotWritable","missingForce","badShape","unknownFormat","truncated","padded","damaged","invalid","otherRules","mismatch","badNumber","badName","unsorted","missingBaseline","staleSteer","noFrame"],
};

/** @type {Record<string, {size: number, fields: Record<string, [string, number, number, number?]>}>} */
export const STRUCTS = {
  constants: {"size":64,"fields":{"abiVersion":["uint32_t",0,0],"scalarOne":["uint32_t",4,0],"shareOne":["uint32_t",8,0],"seqMax":["uint32_t",12,0],"steerMaxBytes":["uint32_t",16,0],"nameMaxBytes":["uint32_t",20,0],"defaultBudget":["uint32_t",24,0],"deadZone":["share",28,0]}},
  precision: {"size":12,"fields":{"position":["uint32_t",0,0],"angle":["uint32_t",4,0],"velocity":["uint32_t",8,0]}},
  vec2: {"size":8,"fields":{"x":["scalar",0,0],"y":["scalar",4,0]}},
  frame_body: {"size":88,"fields":{"id":["uint32_t",0,0],"generation":["uint32_t",4,0],"position":["vec2",8,0],"velocity":["vec2",20,0,16],"angle":["angle",28,0],"flags":["uint32_t",32,0],"teleports":["uint32_t",36,0],"user":["uint8_t",40,4],"name":["char",44,32]}},
  frame_particle: {"size":24,"fields":{"position":["vec2",0,0],"brightness":["share",8,0],"user":["uint32_t",12,0]}},
  frame_event: {"size":32,"fields":{"tick":["uint32_t",0,0],"position":["vec2",4,0],"kind":["uint32_t",12,0],"data":["uint8_t",16,8]}},
  exact: {"size":32,"fields":{"id":["uint32_t",0,0],"generation":["uint32_t",4,0],"position":["vec2",8,0],"velocity":["vec2",16,0]}},
  tile: {"size":40,"fields":{"x":["uint32_t",0,0],"y":["uint32_t",4,0],"rows":["uint16_t",8,16]}},
  frame: {"size":96,"fields":{"number":["uint32_t",0,0],"timeMs":["uint32_t",4,0],"tick":["uint32_t",8,0],"steer":["uint32_t",12,0],"precision":["precision",16,0],"omittedFirst":["uint32_t",28,0],"omittedSpan":["uint32_t",32,0],"firstEvent":["uint32_t",36,0],"bodies":["frame_body",56,-1],"particles":["frame_particle",64,-1],"events":["frame_event",72,-1],"exact":["exact",80,-1],"tiles":["tile",88,-1]}},
  room: {"size":32,"fields":{"frames":["uint32_t",0,0],"bodies":["uint32_t",4,0],"particles":["uint32_t",8,0],"events":["uint32_t",12,0],"exact":["uint32_t",16,0],"tiles":["uint32_t",20,0]}},
  steer: {"size":32,"fields":{"sequence":["uint32_t",0,0],"ack":["uint32_t",4,0],"vector":["vec2",8,0],"buttons":["uint32_t",16,0]}},
  received: {"size":120,"fields":{"arrival":["arrival",0,0],"ack":["uint32_t",4,0],"frame":["frame",24,0]}},
  playback_settings: {"size":32,"fields":{"minDelayMs":["uint32_t",0,0],"maxDelayMs":["uint32_t",4,0],"curve":["curve",8,0]}},
  view: {"size":120,"fields":{"stalled":["bool",0,0],"delayMs":["uint32_t",4,0],"frame":["frame",24,0]}},
  sparks: {"size":32,"fields":{"center":["vec2",0,0],"count":["uint32_t",8,0],"speed":["scalar",12,0],"material":["uint32_t",16,0],"tag":["uint32_t",20,0]}},
};

/** @type {Record<string, string[]>} */
export const FUNCTIONS = {
  status_text: ["char","value status status"],
  get_constants: ["constants"],
  scalar_from_double: ["scalar","value double value"],
  share_from_double: ["share","value double value"],
  angle_from_radians: ["angle","value float radians"],
  angle_to_radians: ["float","value angle value"],
  close: ["status","value size_t handle"],
  last_error: ["status","value size_t handle","fill char text"],
  default_frame: ["frame"],
  room_bytes: ["status","value room room","out size_t bytes"],
  receiver_init: ["status","value size_t block","value size_t size","value room room","out size_t receiver"],
  receiver_receive: ["status","value size_t receiver","list uint8_t bytes","out received received"],
  measure_frame: ["status","list uint8_t bytes","out room room"],
  interpolate: ["status","value frame older","value frame newer","value scalar fraction","value curve curve","fill frame_body bodies"],
  interpolate_at: ["status","value frame older","value frame newer","value uint32_t timeMs","value curve curve","fill frame_body bodies"],
  default_playback_settings: ["playback_settings"],
  playback_init: ["status","value size_t block","value size_t size","value room room","out size_t playback"],
  playback_configure: ["status","value size_t playback","value playback_settings settings"],
  playback_receive: ["status","value size_t playback","list uint8_t bytes","value uint32_t nowMs","out received received"],
  playback_insert: ["status","value size_t playback","value frame frame","value uint32_t nowMs","out arrival arrival"],
  playback_view: ["status","value size_t playback","value uint32_t nowMs","out view view"],
  steer_from_drag: ["vec2","value vec2 offset","value scalar reach","value share deadZone"],
  steer_from_keys: ["vec2","value uint32_t keys"],
  key_from_code: ["status","list char code","out uint32_t key"],
  steer_next: ["steer","value uint32_t last","value vec2 vector","value uint32_t ack"],
  steer_encode: ["status","value steer steer","fill uint8_t bytes"],
  steer_parse: ["status","list uint8_t bytes","out steer steer"],
  apply_tiles: ["status","fill uint8_t bytes","value uint32_t width","value uint32_t height","list tile tiles"],
  sparks_from_event: ["status","value frame_event event","out sparks sparks"],
};
