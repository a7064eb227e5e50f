"""Tries one group for `tests/mutants.sh`: run.py FOLDER PACKAGE TESTS...

FOLDER has cargo-mutants' list, and gets the verdicts. Each of TESTS is PROGRAM/FILTER, or -FILTER to
skip some. The program `bitfall` is the core's unit tests.
"""

import json
import os
import re
import resource
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

from schemata import Tree


def cpu_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(program, test, number, seconds):
    """The limit is on CPU time, so that a busy machine changes no verdict."""

    def limit():
        os.nice(10)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    env = {**os.environ, "MUTANT": str(number)}
    command = [program, "--exact", "--nocapture", test]
    errors = subprocess.DEVNULL if number else subprocess.PIPE
    return subprocess.run(command, env=env, preexec_fn=limit, stdout=subprocess.DEVNULL, stderr=errors)


def choose(programs, filters):
    """The tests that the filters give. Each filter must match some."""

    def listed(name):
        lines = subprocess.check_output([programs[name], "--list"], text=True).splitlines()
        return [(name, line.removesuffix(": test")) for line in lines if line.endswith(": test")]

    tests = []
    for word in filters:
        name, _, part = word.partition("/")
        among, part = (tests, word[1:]) if word.startswith("-") else (listed(name), part)
        matches = [test for test in among if part in test[1]]
        if not matches:
            sys.exit(f"no test matches '{word}'")
        tests = [test for test in tests if test not in matches] + ([] if word.startswith("-") else matches)
    return tests


def baseline(programs, tests):
    """For each test, its seconds and the functions that it reaches."""
    found = {}
    for name, test in tests:
        start, outcome = cpu_time(), run(programs[name], test, 0, 600)
        if outcome.returncode:
            sys.exit(f"{test} fails with no mutant:\n{outcome.stderr.decode()}")
        reached = {int(it) for it in re.findall(rb"reached (\d+)", outcome.stderr)}
        found[name, test] = cpu_time() - start, reached
    return found


def judge(mutant, program, tests, kills):
    """First come the tests that have caught most in this function, and in all, for their time."""

    def promise(test):
        return (0.1 + 10 * kills[mutant["place"], test] + kills[test] / 10) / (tests[test][0] + 0.01)

    reaching = [it for it in tests if mutant["apart"] or mutant["place"] in tests[it][1]]
    for test in sorted(reaching, key=promise, reverse=True):
        if not program(test[0]):
            return "unviable"
        status = run(program(test[0]), test[1], mutant["number"], int(2 + 5 * tests[test][0])).returncode
        if status:
            kills.update([(mutant["place"], test), test])
            return "timeout" if status == -signal.SIGXCPU else "caught"
    return "missed"


def main(folder, package, *filters):
    folder = Path(folder)
    mutants = json.loads((folder / "list.json").read_text())
    names = {word.partition("/")[0] for word in filters if not word.startswith("-")}
    tree = Tree(mutants, ["cargo", "test", "--locked", "-p", package])

    lists = {it: folder / f"{it}.txt" for it in ["caught", "timeout", "missed", "unviable"]}
    all_names = {it["name"] for it in mutants}
    verdicts = {it: all_names & set(file.read_text().splitlines()) if file.exists() else set() for it, file in lists.items()}
    verdicts["missed"] = set()

    def save():
        for verdict, file in lists.items():
            file.write_text("".join(it["name"] + "\n" for it in mutants if it["name"] in verdicts[verdict]))

    programs = tree.together(sorted(names), verdicts["unviable"])
    save()
    tests, kills = baseline(programs, choose(programs, filters)), Counter()
    built, decided = cpu_time(), set().union(*verdicts.values())
    waiting = sorted((it for it in mutants if it["name"] not in decided), key=lambda it: it["apart"])
    for mutant in waiting:
        verdict = judge(mutant, tree.alone(mutant) if mutant["apart"] else programs.get, tests, kills)
        verdicts[verdict].add(mutant["name"])
        save()
        if verdict == "missed":
            print("missed:", mutant["name"], flush=True)
    counts = ", ".join(f"{len(some)} {verdict}" for verdict, some in verdicts.items())
    each = (cpu_time() - built) / max(1, len(waiting))
    print(f"{folder.name}: {counts}; {built:.0f} s of CPU to build, and {each:.2f} s a mutant")


main(*sys.argv[1:])
