"""Plants all mutants in one build, where the variable MUTANT picks one as the tests start.

This is the method of mutant schemata (Untch, Offutt and Harrold, 1993). A function gets a copy of its
body for each of its mutants, which are those that cargo-mutants lists.
"""

import json
import re
import subprocess
import sys
from functools import cache
from itertools import groupby
from pathlib import Path

# With no mutant picked, it prints each function that runs. A `const fn` has no mutant at compile time.
SWITCH = """
mod mutant {
    extern crate std;
    use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
    static PICKED: AtomicU32 = AtomicU32::new(u32::MAX);
    static SEEN: [AtomicBool; COUNT] = [const { AtomicBool::new(false) }; COUNT];
    const fn none(_: usize) -> u32 { 0 }
    fn read(function: usize) -> u32 {
        if PICKED.load(Relaxed) == u32::MAX {
            PICKED.store(std::env::var("MUTANT").unwrap().parse().unwrap(), Relaxed);
        }
        if PICKED.load(Relaxed) == 0 && !SEEN[function].load(Relaxed) {
            SEEN[function].store(true, Relaxed);
            std::eprintln!("reached {function}");
        }
        PICKED.load(Relaxed)
    }
    #[inline(always)]
    fn cached(function: usize) -> u32 {
        match PICKED.load(Relaxed) { 0 | u32::MAX => read(function), picked => picked }
    }
    #[inline(always)]
    pub(crate) const fn picked(function: usize) -> u32 {
        core::intrinsics::const_eval_select((function,), none, cached)
    }
}
"""
ROOT = Path("core/src/lib.rs")


def offsets(text, span):
    lines = text.splitlines(keepends=True)
    ends = span["start"], span["end"]
    return [sum(map(len, lines[: end["line"] - 1])) + end["column"] - 1 for end in ends]


def body(text, function):
    """Where the block of a function starts and ends."""
    start, end = offsets(text, function["span"])
    start += re.search(r"^[^/\n]*\bfn ", text[start:end], re.M).start()
    # A pattern among the parameters may have braces too.
    for brace in re.finditer(r"\{", text[start:end]):
        before = text[start : start + brace.start()]
        if before.count("(") == before.count(")"):
            return start + brace.start(), end


class Tree:
    """A copy of the checkout, which is the current folder. Each mutant has a number from 1."""

    def __init__(self, mutants, build):
        self.mutants, self.build = mutants, build
        self.sources = {it["file"]: Path(it["file"]).read_text() for it in mutants}
        for number, it in enumerate(mutants, 1):
            text = self.sources[it["file"]]
            it["number"], it["range"] = number, offsets(text, it["span"])
            it["body"] = it["function"] and body(text, it["function"])
        bodies = sorted({(it["file"], it["body"]) for it in mutants if it["body"]})
        for it in mutants:
            start, end = it["body"] or (0, 0)
            nested = any(f == it["file"] and a < start < b for f, (a, b) in bodies)
            # One in a constant, a signature or an inner function needs a build of its own.
            it["apart"] = nested or not start < it["range"][0] < end
            it["place"] = None if it["apart"] else bodies.index((it["file"], it["body"]))
        root = ROOT.read_text().replace("#![no_std]", "#![no_std] #![feature(core_intrinsics, const_eval_select)]")
        ROOT.write_text(root + SWITCH.replace("COUNT", str(len(bodies))))

    def edited(self, it, start, end):
        text, (first, last) = self.sources[it["file"]], it["range"]
        return text[start:first] + it["replacement"] + text[last:end]

    def plant(self, mutants):
        """Writes the files. Gives the mutant that each line of a copied body belongs to."""
        owners = {}
        for file, text in self.sources.items():
            own = sorted((it for it in mutants if it["file"] == file), key=lambda it: it["body"])
            out, done = "", 0
            for (start, end), some in groupby(own, key=lambda it: it["body"]):
                some = list(some)
                out += text[done:start] + f"{{ let mutant = crate::mutant::picked({some[0]['place']});\n"
                # Each copy's iterator has a type of its own, so they are chained.
                chained = re.match(r"-> *impl Iterator", some[0]["function"]["return_type"])
                if chained:
                    others = " | ".join(str(it["number"]) for it in some)
                    out += f"(match mutant {{ {others} => None, _ => Some({text[start:end]}) }}).into_iter().flatten()\n"
                for it in some:
                    test, copy = f"if mutant == {it['number']}", self.edited(it, start, end)
                    arm = f"{test} {{ return {copy}; }}\n"
                    if chained:
                        arm = f".chain(({test} {{ Some({copy}) }} else {{ None }}).into_iter().flatten())\n"
                    first = out.count("\n") + 1
                    owners.update({(file, first + line): it for line in range(arm.count("\n"))})
                    out += arm
                out, done = out + ("" if chained else text[start:end]) + "}", end
            # Copies of a function in line would multiply.
            write(file, (out + text[done:]).replace("#[inline(always)]", "#[inline]"))
        return owners

    def compile(self, names):
        """Gives these test programs by name, and the errors."""
        targets = ["--lib" if name == "bitfall" else f"--test={name}" for name in names]
        command = [*self.build, *targets, "--no-run", "--message-format=json"]
        run = subprocess.run(command, capture_output=True, text=True)
        lines = [json.loads(line) for line in run.stdout.splitlines()]
        programs = {it["target"]["name"]: it["executable"] for it in lines if it.get("executable")}
        errors = [it["message"] for it in lines if "message" in it and it["message"]["level"] == "error"]
        if run.returncode and not errors:
            sys.exit(run.stderr)
        return programs, errors

    def together(self, names, unviable):
        """Builds all that can share a build. Adds the names of those that do not compile to `unviable`."""
        while True:
            owners = self.plant([it for it in self.mutants if not it["apart"] and it["name"] not in unviable])
            programs, errors = self.compile(names)
            if not errors:
                return programs
            blamed = {it["name"] for error in errors if (it := blame(error, owners))}
            if not blamed:
                sys.exit("\n".join(error["rendered"] for error in errors))
            unviable |= blamed

    def alone(self, it):
        """Plants one mutant. Gives what builds a program as it is needed, or `None` if that does not compile."""
        self.plant([])
        write(it["file"], self.edited(it, 0, None).replace("#[inline(always)]", "#[inline]"))
        return cache(lambda name: self.compile([name])[0].get(name))


def blame(error, owners):
    for span in sorted(error["spans"], key=lambda span: not span["is_primary"]):
        while span["expansion"]:
            span = span["expansion"]["span"]
        if it := owners.get((span["file_name"], span["line_start"])):
            return it


def write(file, text):
    if Path(file).read_text() != text:
        Path(file).write_text(text)
