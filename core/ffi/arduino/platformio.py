"""Has PlatformIO link the archive that fits the board. It runs in the library's folder."""

from os.path import isdir, realpath

Import("env")

board = env.BoardConfig()
chip = board.get("build.cpu", "") or board.get("build.mcu", "")
folder = realpath("src/" + chip)
if not chip or not isdir(folder):
    raise SystemExit(f"bitfall has no archive for {chip or 'this board'}: see the folders in {realpath('src')}")
flags = env.subst("$CCFLAGS $LINKFLAGS")
if "-mfloat-abi=hard" in flags and isdir(folder + "/fpv4-sp-d16-hard"):
    folder += "/fpv4-sp-d16-hard"
env.Append(LIBPATH=[folder], LIBS=["bitfall"])
