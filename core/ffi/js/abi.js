// Generated from bitfall.h by generate.js.

/** @type {Record<string, string[]>} */
export const ENUMS = {
  arrival: ["newest","late","duplicate","expired"],
  curve: ["linear","hermite"],
  status: ["ok","null","misaligned","shortBlock","staleHandle","badArgument","shortBuffer","noRoom","refused","badSize","maskSize","limitTooHigh","full","unknownId","outsideWorld","terrainNotWritable","missingForce","badShape","unknownFormat","truncated","padded","damaged","invalid","otherRules","mismatch","badNumber","badName","unsorted","missingBaseline","staleSteer","noFrame","recording","writeFailed","notLinked","noKinds"],
};

/** @type {Record<string, {size: number, fields: Record<string, [string, number, number, number?]>}>} */
export const STRUCTS = {
  precision: {"size":12,"fields":{"position":["uint32_t",0,0],"angle":["uint32_t",4,0],"velocity":["uint32_t",8,0]}},
  vec2: {"size":8,"fields":{"x":["scalar",0,0],"y":["scalar",4,0]}},
  frame_body: {"size":104,"fields":{"id":["uint32_t",0,0],"generation":["uint32_t",4,0],"position":["vec2",8,0],"velocity":["vec2",20,0,16],"angle":["angle",28,0],"flags":["uint32_t",32,0],"teleports":["uint32_t",36,0],"user":["uint8_t",40,4],"name":["char",44,32]}},
  frame_particle: {"size":24,"fields":{"position":["vec2",0,0],"alpha":["share",8,0],"tag":["uint32_t",12,0]}},
  frame_event: {"size":32,"fields":{"tick":["uint32_t",0,0],"position":["vec2",4,0],"kind":["uint32_t",12,0],"data":["uint8_t",16,8]}},
  exact: {"size":32,"fields":{"id":["uint32_t",0,0],"generation":["uint32_t",4,0],"position":["vec2",8,0],"velocity":["vec2",16,0]}},
  tile: {"size":40,"fields":{"x":["uint32_t",0,0],"y":["uint32_t",4,0],"rows":["uint16_t",8,16]}},
  frame: {"size":128,"fields":{"number":["uint32_t",0,0],"timeMs":["uint32_t",4,0],"tick":["uint32_t",8,0],"steer":["uint32_t",12,0],"precision":["precision",16,0],"omittedFirst":["uint32_t",28,0],"omittedSpan":["uint32_t",32,0],"firstEvent":["uint32_t",36,0],"bodies":["frame_body",88,-1],"particles":["frame_particle",96,-1],"events":["frame_event",104,-1],"exact":["exact",112,-1],"tiles":["tile",120,-1]}},
  room: {"size":48,"fields":{"frames":["uint32_t",0,0],"bodies":["uint32_t",4,0],"particles":["uint32_t",8,0],"events":["uint32_t",12,0],"exact":["uint32_t",16,0],"tiles":["uint32_t",20,0]}},
  steer: {"size":32,"fields":{"sequence":["uint32_t",0,0],"ack":["uint32_t",4,0],"vector":["vec2",8,0],"buttons":["uint32_t",16,0]}},
  received: {"size":72,"fields":{"arrival":["arrival",0,0],"ack":["uint32_t",4,0],"number":["uint32_t",8,0],"timeMs":["uint32_t",12,0],"tick":["uint32_t",16,0],"tiles":["tile",64,-1]}},
  playback_settings: {"size":32,"fields":{"minDelayMs":["uint32_t",0,0],"maxDelayMs":["uint32_t",4,0],"curve":["curve",8,0]}},
  newest: {"size":56,"fields":{"number":["uint32_t",0,0],"timeMs":["uint32_t",4,0],"tick":["uint32_t",8,0],"steer":["uint32_t",12,0],"exact":["exact",48,-1]}},
  view: {"size":144,"fields":{"timeMs":["uint32_t",0,0],"stalled":["bool",4,0],"delayMs":["uint32_t",8,0],"bodies":["frame_body",64,-1],"particles":["frame_particle",72,-1],"events":["frame_event",80,-1],"newest":["newest",88,0]}},
  sparks: {"size":32,"fields":{"center":["vec2",0,0],"count":["uint32_t",8,0],"speed":["scalar",12,0],"material":["uint32_t",16,0],"tag":["uint32_t",20,0]}},
};

/** @type {Record<string, string[]>} */
export const FUNCTIONS = {
  room_bytes: ["status","value room room","out size_t bytes"],
  receiver_init: ["status","value size_t block","value size_t size","value room room","out size_t receiver"],
  receiver_receive: ["status","handle receiver receiver","list uint8_t bytes","out received received","out frame frame"],
  measure_frame: ["status","list uint8_t bytes","out room room"],
  interpolate: ["status","value frame older","value frame newer","value scalar fraction","value curve curve","fill frame_body bodies"],
  interpolate_at: ["status","value frame older","value frame newer","value uint32_t timeMs","value curve curve","fill frame_body bodies"],
  default_playback_settings: ["playback_settings"],
  playback_init: ["status","value size_t block","value size_t size","value room room","out size_t playback"],
  playback_configure: ["status","handle playback playback","value playback_settings settings"],
  playback_receive: ["status","handle playback playback","list uint8_t bytes","value uint32_t nowMs","out received received"],
  playback_insert: ["status","handle playback playback","value frame frame","value uint32_t nowMs","out received received"],
  playback_view: ["status","handle playback playback","value uint32_t nowMs","out view view"],
  steer_from_drag: ["vec2","value vec2 offset","value scalar reach","value share deadZone"],
  steer_from_keys: ["vec2","value keys keys"],
  key_from_code: ["status","list char code","out keys key"],
  steer_next: ["steer","value uint32_t last","value vec2 vector","value uint32_t ack"],
  steer_encode: ["status","value steer steer","fill uint8_t bytes"],
  steer_parse: ["status","list uint8_t bytes","out steer steer"],
  apply_tiles: ["status","fill uint8_t bytes","value uint32_t width","value uint32_t height","list tile tiles"],
  sparks_from_event: ["status","value frame_event event","out sparks sparks"],
};

/** @type {Record<string, number>} */
export const CONSTANTS = {
  NAME_MAX_BYTES: 31,
  STEER_MAX_BYTES: 16,
  SEQ_MAX: 2147483647,
  DEFAULT_BUDGET: 1200,
  FRAME_VERSION: 2,
  ONE: 65536,
  SHARE_ONE: 2147483648,
  DEAD_ZONE: 134217728,
};
