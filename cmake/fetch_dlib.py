"""Download dlib's source archive through pip. Run by dlib.cmake, with the folder to put it in."""

import argparse
import subprocess
import sys
from pathlib import Path

import psutil

# Between this script and the installer: CMake, the build backend, and a launcher for each.
MOST_ANCESTORS = 7


def installer_options() -> list[str]:
    """Where the pip or uv that started this build was told to look for packages.

    An installer does not pass its options to a build, so they are read from its command line.
    """
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--no-index", "--offline", action="store_true")
    places = ("--index-url", "--extra-index-url", "--find-links")
    for names in ((places[0], "-i"), (places[1],), (places[2], "-f")):
        parser.add_argument(*names, dest=names[0], action="append", default=[])
    for process in psutil.Process().parents()[:MOST_ANCESTORS]:
        try:
            words, folder = process.cmdline(), Path(process.cwd())
        except psutil.Error:
            continue
        if any(Path(word).stem.rstrip("3") in ("pip", "uv") for word in words[:4]):
            given = vars(parser.parse_known_args(words[1:])[0])
            return ["--no-index"] * given["no_index"] + [
                f"{name}={folder / place if (folder / place).exists() else place}"
                for name in places
                for place in given[name]
            ]
    return []


if __name__ == "__main__":
    # With hashes required, pip checks the archive before it runs anything in it.
    requirement = Path(__file__).with_name("dlib-requirement.txt")
    command = ["download", "--quiet", "--no-deps", "--no-binary=dlib", "--require-hashes"]
    command += ["--requirement", str(requirement), "--dest", sys.argv[1], *installer_options()]
    sys.exit(subprocess.call([sys.executable, "-m", "pip", *command]))
