// Writes abi*.js (constants, layouts and signatures on wasm32) and values.js (their types)
// from bitfall.h.
// Usage: node generate.js HEADER FOLDER

import { readFileSync, writeFileSync } from "node:fs";

const [headerPath, folder] = process.argv.slice(2);
// The module has its own forces and recordings, and no LEDs.
const C_ONLY = /bf_(leds?|user|recording)[_ ]|_user_force|_link_effects/;
const header = readFileSync(headerPath, "utf8")
  .split(/(?<=;)\n\n(?! )/)
  .filter((item) => !C_ONLY.test(item.replace(/\/\/.*/g, "")))
  .join("\n\n");
const all = (pattern, text = header) => [...text.matchAll(pattern)];
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const pascal = (name) => camel(`_${name}`);
const bare = (type) => type.replace(/const |struct |bf_/g, "").trim();

const defines = all(/^#define BF_(\w+) (\d+)$/gm).map(([, name, n]) => [name.toLowerCase(), +n]);
const named = (prefix) => {
  const names = [];
  for (const [name, n] of defines) {
    const rest = name.slice(prefix.length);
    // `BF_JOINT_BYTES` and `BF_JOINT_LOOK_ROD` are no kinds of joint.
    if (name.startsWith(prefix) && n < 256 && !/^(bytes$|look_)/.test(rest)) names[n] = rest;
  }
  return names;
};

// An enumeration is a typedef whose name, less "_kind", starts its constants.
const enums = {};
for (const [, name] of all(/^typedef uint32_t bf_(\w+);/gm)) {
  const names = named(`${name.replace(/_kind$/, "")}_`);
  if (names.length > 0) enums[name] = names.map(camel);
}

/** "const struct bf_x *name[4]" in parts. */
function parse(declaration) {
  const [, type, stars, name, count] = declaration.trim().match(/^(.*?) (\**)(\w+)(?:\[(\d+)\])?$/);
  return { type: bare(type), stars, name, count: +(count ?? 0), input: type.startsWith("const") };
}

const structs = {};
const sizeOf = (type) =>
  structs[type]?.size ?? { char: 1, uint8_t: 1, uint16_t: 2, uint64_t: 8 }[type] ?? 4;
const typeOf = (type) => {
  if (type in structs || type in enums) return pascal(type);
  return { bool: "boolean", uint64_t: "bigint | number" }[type] ?? "number";
};

// No method takes or gives these.
const PRIVATE = /^(limit|prediction|store|turn|versions)$/;
const types = Object.entries(enums)
  .filter(([name]) => !PRIVATE.test(name))
  .map(([name, names]) => `/** @typedef {"${names.join('" | "')}"} ${pascal(name)} */`);
for (const [, about, name, body] of all(/((?:^\/\/.*\n)+)typedef struct bf_(\w+) \{([^}]*)\}/gm)) {
  const [fields, lines] = [{}, []];
  let [size, align, flag] = [0, 4];
  for (const [, comment, declaration] of all(/((?:\s*\/\/.*)+)\s*(.*);/g, body)) {
    const { type, stars, name, count } = parse(declaration);
    const [offset, key] = [size, camel(name)];
    size += stars ? 4 : sizeOf(type) * (count || 1);
    if (type === "uint64_t") align = 8;
    if (name.startsWith("has_")) flag = offset;
    if (name === "reserved" || name.startsWith("has_") || name.endsWith("_length")) continue;
    // The length is that of a fixed array, or -1 for a pointer and then a length.
    fields[key] = [type, offset, stars ? -1 : count, ...(flag === undefined ? [] : [flag])];
    let shown = typeOf(type) + (stars || count ? "[]" : "");
    if (type === "char") shown = "string";
    if (type === "uint8_t" && stars) shown = "Uint8Array";
    const text = comment.replace(/\s*\/\/ /g, " ");
    lines.push(` * @property {${shown}} ${flag === undefined ? key : `[${key}]`}${text}`);
    flag = undefined;
  }
  structs[name] = { size: Math.ceil(size / align) * align, fields };
  const head = about.replace(/^\/\//gm, " *").replace(/ Its lists last[^.]*\./, "");
  if (PRIVATE.test(name)) continue;
  types.push(`/**\n${head} * @typedef {object} ${pascal(name)}\n${lines.join("\n")}\n */`);
}

const functions = {};
for (const [, result, name, list] of all(/^(\w[\w ]*?) \*?bf_(\w+)\(([^)]*)\);/gm)) {
  const parts = list === "void" ? [] : list.split(",").map(parse);
  functions[name] = [bare(result)];
  for (let at = 0; at < parts.length; at += 1) {
    const { type, stars, name: key, input } = parts[at];
    const opaque = type === "void" || header.includes(`struct bf_${type} bf_${type};`);
    const sized = stars && !opaque && parts[at + 1]?.type === "size_t" && !parts[at + 1].stars;
    let mode = "value";
    if (sized) [mode, at] = [input ? "list" : "fill", at + 1];
    else if (stars.length > +opaque) mode = input ? "value" : "out";
    if (opaque && type !== "void" && mode === "value") mode = "handle";
    const shown = opaque && mode !== "handle" ? "size_t" : type;
    functions[name].push(`${mode} ${shown} ${camel(key)}`);
  }
}

const table = (name, type, entries) => {
  const rows = entries.map(([key, row]) => `  ${key}: ${JSON.stringify(row)},\n`);
  return `/** @type {Record<string, ${type}>} */\nexport const ${name} = {\n${rows.join("")}};\n`;
};
const notice = "// Generated from bitfall.h by generate.js.\n";
const field = "[string, number, number, number?]";
enums.status = ["ok", ...named("error_").slice(1).map(camel)];
types.push(`/** @typedef {"${enums.status.slice(1).join('" | "')}"} ErrorCode */`);

// The client's tables hold its functions, and the types that those lead to.
const KERNEL =
  /^(world|roster|session|predictor|looks|snapshot|player|connection|sender|inbox|inspect|version|default_(?!playback))/;
// The module calls these directly, or not at all.
for (const name in functions) {
  if (
    /^(close|last_error|status_text|session_connection)$|_(double|radians|kind_tiles)$/.test(name)
  )
    delete functions[name];
}
const client = new Set(["status"]);
const reach = (type) => {
  client.add(type);
  for (const [inner] of Object.values(structs[type]?.fields ?? {})) reach(inner);
};
for (const [name, [result, ...parameters]] of Object.entries(functions)) {
  if (KERNEL.test(name)) continue;
  for (const type of [name, result, ...parameters.map((text) => text.split(" ")[1])]) reach(type);
}
const tables = (forClient) => {
  const half = (entries) =>
    Object.entries(entries).filter(([key]) => client.has(key) === forClient);
  return [
    notice,
    table("ENUMS", "string[]", half(enums)),
    table("STRUCTS", `{size: number, fields: Record<string, ${field}>}`, half(structs)),
    table("FUNCTIONS", "string[]", half(functions)),
  ];
};
const constants = (pattern) => {
  const wanted = defines.filter(([name]) => pattern.test(name));
  const entries = wanted.map(([name, value]) => [name.toUpperCase(), value]);
  return table("CONSTANTS", "number", entries);
};
const write = (file, parts) => writeFileSync(`${folder}/${file}`, parts.join("\n"));
write("abi.js", [
  ...tables(true),
  constants(/(^|_)one$|(?<!input)_max|^dead_zone|^default_budget|^frame_version/),
]);
write("abi-kernel.js", [...tables(false), constants(/^(player|inbox|input_max|predictor)_bytes/)]);
const input = `/**
 * A \`Uint8Array\` over an \`ArrayBuffer\`, in a form that every version of TypeScript reads.
 * @typedef {ReturnType<Uint8Array["slice"]>} Bytes
 */
/**
 * A value as it is given: any field may be left out, and an optional one may be null.
 * @template T
 * @typedef {T extends Uint8Array | number[] ? T : T extends (infer U)[] ? Input<U>[] :
 *   T extends object ? {[K in keyof T]?: Input<T[K]> | (undefined extends T[K] ? null : never)} 
 *   : T} Input
 */`;
write("values.js", [notice, input, ...types, "export {};\n"]);
