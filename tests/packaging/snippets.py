"""Compiles or runs every fenced block of some Markdown pages, against an installed cimbal.

    snippets.py PREFIX PAGE...

CONTRIBUTING.md says what is done with each kind of block.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
FILE_NAME = re.compile(r"(?:/\*|//|#) ([\w-]+\.\w+)(?: \*/)?\n")
FUNCTION = re.compile(r"^\w[^=;(]*\([^;]*?\) \{", re.MULTILINE)
STATEMENT = re.compile(r"^(?:for|if|while|switch) \(", re.MULTILINE)

COMPILE = "cc -I. -Wall -Wextra -Werror $(pkg-config --cflags cimbal)"
PRELUDE = """\
#include <cimbal/plugin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
extern ci_registry *registry;
extern ci_dataset *data;
extern ci_cash *cash;
extern ci_result *result;
extern ci_model *model;
"""

# Commands that would build or change the machine are only rehearsed.
REHEARSALS = """\
make() { command make -n -C "$SOURCE_TREE" "$@" >/dev/null; }
sudo() { if [ "$1" = make ]; then "$@"; else PATH=$PATH:/sbin command -v "$1" >/dev/null; fi; }
"""


@dataclass
class Block:
    line: int
    language: str
    flags: list[str]
    text: str

    @property
    def file_name(self) -> str | None:
        named = [flag.removeprefix("file=") for flag in self.flags if flag.startswith("file=")]
        comment = FILE_NAME.match(self.text)
        return named[0] if named else comment and comment[1]


def blocks(page: Path) -> list[Block]:
    text, found = page.read_text(), []
    for fence in FENCE.finditer(text):
        language, *flags = fence[2].split() or [""]
        line = text.count("\n", 0, fence.start()) + 1
        found.append(Block(line, language, flags, textwrap.dedent(fence[3])))
    return found


def c_commands(block: Block, path: Path) -> str:
    if "CI_PLUGIN(" in block.text and "#include" in block.text:
        return f"{COMPILE} -shared -fPIC {path} -lm -o {path}.so; cimbal check --plugin {path}.so"
    if re.search(r"^int main\(", block.text, re.MULTILINE):
        build = f"{COMPILE} {path} $(pkg-config --libs cimbal) -lm -o {path}.out"
        takes_arguments = "argv" in block.text
        return build if takes_arguments or "norun" in block.flags else f"{build}; {path}.out"
    body = re.sub(r"^#include.*", "", block.text, flags=re.MULTILINE)
    if STATEMENT.search(body) or not FUNCTION.search(body):
        body = f"void snippet(void) {{{body}}}"
    path.write_text(PRELUDE + body)
    return f"{COMPILE} -Wno-unused -Wno-unused-parameter -fsyntax-only {path}"


def commands(block: Block, path: Path) -> str:
    """Shell commands that check the block, which has been saved at `path`."""
    match block.language:
        case "sh":
            return f"bash -n {path}" if "norun" in block.flags else f"source {path}"
        case "c":
            return c_commands(block, path)
        case "cpp":
            return f"c++ -Wall -Werror $(pkg-config --cflags cimbal) -fsyntax-only -x c++ {path}"
        case "pipeline":
            lines = (shlex.quote(line) for line in block.text.splitlines() if line)
            fit = "cimbal fit transactions.csv --model pipeline.cim --pipeline"
            return "\n".join(f"{fit} {line}" for line in lines)
        case "text" | "json" | "csv" | "sql":
            return ":"
    return f"echo 'no check for the language \"{block.language}\"'; false"


def check(page: Path, sample: Path, environment: dict[str, str]) -> bool:
    """Runs the page's blocks in order, in one shell and a new folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "work")
        shutil.copytree("examples", folder / "examples")
        shutil.copy(sample, folder)
        script = ["set -e", REHEARSALS]
        for block in blocks(page):
            path = Path(scratch, f"line-{block.line}.{block.language}")
            path.write_text(block.text)
            script.append(f"trap 'echo \"{page}:{block.line}: this block failed\"' EXIT")
            if block.file_name:
                script.append(f"cp {path} {block.file_name}")
            script.append(commands(block, path))
            script.append(f"echo '--- the block at line {block.line} passed'")
        script.append("trap - EXIT")
        ran = subprocess.run(
            ["bash", "-c", "\n".join(script)], cwd=folder, env=environment, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )  # fmt: skip
    if ran.returncode:
        print(ran.stdout.rpartition(" passed\n")[2][-3000:], file=sys.stderr)
    else:
        print(f"{len(blocks(page))} snippets of {page}: ok")
    return ran.returncode == 0


def main() -> None:
    prefix, *pages = map(Path, sys.argv[1:])
    environment = {name: value for name, value in os.environ.items() if name[:4] != "MAKE"} | {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "SOURCE_TREE": os.getcwd(),
    }
    with tempfile.TemporaryDirectory() as scratch:
        demo, sample = Path(scratch, "demo_data"), Path(scratch, "transactions.csv")
        subprocess.run(["cc", "examples/demo_data.c", "-lm", "-o", demo], check=True)
        sample.write_bytes(subprocess.check_output([demo]))
        passed = [check(page, sample, environment) for page in pages]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
