"""Print the lowest version of each library that pyproject.toml allows, as pip's requirements."""

import tomllib
from pathlib import Path

# PySpark is too large to install twice.
LEFT_OUT = {"spark"}

if __name__ == "__main__":
    path = Path(__file__).parents[1] / "pyproject.toml"
    project = tomllib.loads(path.read_text("utf-8"))["project"]
    groups = {"default": project["dependencies"], **project["optional-dependencies"]}
    for requirement in sorted({r for name in groups.keys() - LEFT_OUT for r in groups[name]}):
        if ">=" not in requirement.split(";")[0]:
            raise SystemExit(f"{requirement} has no lowest version")
        print(requirement.replace(">=", "==", 1))
