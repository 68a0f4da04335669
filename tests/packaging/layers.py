"""Checks that includes point only downward, as docs/architecture.md lays the layers out."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

COMPONENTS = {"resamplers", "transforms", "classifiers", "ensembles", "optimizers"}
CORE = {"base", "numeric", "data", "core"}

# What each folder of lib/ may include beside its own headers. Components are plugins: they see no
# more of the core than <cimbal/plugin.h> shows, and only the registry knows them.
ALLOWED = {
    "base": set(),
    "numeric": {"base"},
    "data": {"base", "numeric"},
    "core": {"base", "numeric", "data"},
    **{name: {"base", "numeric"} for name in COMPONENTS},
    "model": CORE,
    "search": CORE | {"model"},
    "api": CORE | {"model", "search"},
}


def faults(path: Path) -> Iterator[str]:
    own = path.parts[1] if path.parts[0] == "lib" else None
    if own and own not in ALLOWED:
        yield f"{path}: lib/{own} has no place among the layers of {sys.argv[0]}"
        return
    allowed = ALLOWED[own] | {own} if own else set()
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if include := re.match(r'\s*#\s*include\s*["<](.+?)[">]', line):
            folders = Path(include[1]).parts[:-1]
            inner = len(folders) > 0 and Path("lib", include[1]).exists()
            if ".." in folders or (inner and folders[0] not in allowed):
                yield f"{path}:{number}: {path.parent} may not include {include[1]}"


def main() -> None:
    sources = [
        path
        for top in ("include", "lib", "src", "examples")
        for path in sorted(Path(top).rglob("*"))
        if path.suffix in (".c", ".h", ".cpp")
    ]
    if found := [fault for path in sources for fault in faults(path)]:
        sys.exit("\n".join(found))
    print(f"includes of {len(sources)} files: ok")


if __name__ == "__main__":
    main()
