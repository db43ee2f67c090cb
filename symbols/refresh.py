#!/usr/bin/env python3
"""Brings the list of cuBLAS's names up to date from installed releases. Needs nm and clang.

Names are only ever added. Signatures and constants, which the opt-in headers need, are read from the headers in
--include. With --check, nothing is written and the exit status says whether a release has a name that the list lacks.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SYMBOLS = Path(__file__).resolve().parent
INCLUDE = SYMBOLS.parent / "include"
FORWARDED = SYMBOLS / "forwarded.def"
NOTICE = "/* Written by symbols/refresh.py; do not edit. */\n"

# What a function returns decides what its stub returns.
KINDS = {
    "cublasStatus_t": "STATUS",
    "void": "VOID",
    "int": "INT",
    "unsigned int": "UNSIGNED",
    "size_t": "SIZE",
    "float": "FLOAT",
    "double": "DOUBLE",
    "cuComplex": "COMPLEX",
    "cuDoubleComplex": "DOUBLE_COMPLEX",
    "const char *": "TEXT",
}

Node = dict[str, Any]


def output_of(*command: str, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def exported_names(library: Path) -> set[str]:
    return set(re.findall(r" T (cublas\w+)", output_of("nm", "-D", "--defined-only", str(library))))


def listed_names(*flags: str, row: str = "CX_NAME(name)") -> set[str]:
    source = f'#define {row} @name\n#include "expand.h"\n'
    return set(re.findall(r"@(\w+)", output_of("cc", "-E", "-P", f"-I{SYMBOLS}", *flags, "-", given=source)))


def declarations(include: Path, *headers: str) -> list[Node]:
    """The top-level declarations in these headers. They are read as C++, for the functions that take halves."""
    source = "".join(f"#include <{header}>\n" for header in headers)
    flags = ["-x", "c++", "-w", "-fsyntax-only", "-Xclang", "-ast-dump=json", f"-I{include}"]
    tree = json.loads(output_of("clang", *flags, "-", given=source))
    blocks = [node for node in tree["inner"] if node["kind"] == "LinkageSpecDecl"]
    return [node for block in blocks for node in block.get("inner", [])]


def signatures(nodes: list[Node]) -> dict[str, tuple[str, str]]:
    """For each function, its kind of result and its parameters' types."""
    found = {}
    for node in nodes:
        if node["kind"] == "FunctionDecl" and node["name"].startswith("cublas") and "storageClass" not in node:
            result, parameters = node["type"]["qualType"].replace("cublasStatus (", "cublasStatus_t (").split("(", 1)
            parameters = parameters.replace("__half", "CX_HALF").replace("__nv_bfloat16", "CX_BFLOAT16")
            found[node["name"]] = (KINDS[result.strip()], "(void)" if parameters == ")" else f"({parameters}")
    return found


def forwarded_rows(names: set[str], declared: dict[str, tuple[str, str]], others: dict[str, tuple[str, str]]) -> str:
    sections: dict[str, list[str]] = {}
    for name in sorted(names):
        section = "CX_LT" if name.startswith("cublasLt") else "CX_BLAS"
        if name in declared:
            kind, parameters = declared[name]
            section += "_OF_CUDA_13" if "cudaEmulation" in parameters else ""
            row = f"CX_DECLARED({kind}, {name}, {parameters})"
        else:
            section += "_UNDECLARED"
            row = f"CX_FORWARDED({others[name][0] if name in others else 'STATUS'}, {name})"
        sections.setdefault(section, []).append(row)
    return "".join(f"\n#if CX_SECTIONS & {key}\n" + "\n".join(sections[key]) + "\n#endif\n" for key in sorted(sections))


def constant_values(node: Node) -> Iterator[int]:
    if node["kind"] == "ConstantExpr":
        yield int(node["value"])
    for child in node.get("inner", []):
        yield from constant_values(child)


def enumerations(nodes: list[Node]) -> dict[str, str]:
    """Each of cuBLAS's enumerations, as a typedef."""
    found = {}
    for node, typedef in itertools.pairwise(nodes):
        if node["kind"] != "EnumDecl" or not typedef.get("name", "").startswith("cublas"):
            continue
        value, lines = -1, []
        for member in node["inner"]:
            if member["kind"] == "EnumConstantDecl":
                value = next(constant_values(member), value + 1)
                lines.append(f"    {member['name']} = {value},\n")
        found[typedef["name"]] = f"\ntypedef enum {{\n{''.join(lines)}}} {typedef['name']};\n"
    return found


def write_constants(nodes: list[Node]) -> None:
    by_hand = (INCLUDE / "cublasx" / "own_types.h").read_text()
    wanted = {name: text for name, text in enumerations(nodes).items() if name not in by_hand}
    for file, is_lt in (("cublas_constants.def", False), ("cublasLt_constants.def", True)):
        texts = [text for name, text in wanted.items() if name.startswith("cublasLt") == is_lt]
        guard = "CX_" + file.upper().replace(".", "_")
        (SYMBOLS / file).write_text(f"{NOTICE}#ifndef {guard}\n#define {guard}\n{''.join(texts)}\n#endif\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="+", type=Path, help="libcublas.so.N and libcublasLt.so.N files")
    parser.add_argument("--include", type=Path, default=Path("/usr/local/cuda/include"), help="a toolkit's headers")
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()

    exported = {name for library in arguments.libraries for name in exported_names(library)}
    if not exported:
        parser.error("these files export no function of cuBLAS")
    listed = listed_names()
    if arguments.check:
        for name in sorted(exported - listed):
            print(f"{name} is not in the list")
        print(f"{len(exported & listed)} of {len(exported)} names are listed")
        return 1 if exported - listed else 0

    nodes = declarations(arguments.include, "cublas_v2.h", "cublasLt.h")
    others = signatures(declarations(arguments.include, "cublas.h"))
    names = (exported | listed) - listed_names("-DCX_WITHOUT_FORWARDED")
    FORWARDED.write_text(NOTICE + forwarded_rows(names, signatures(nodes), others))
    write_constants(nodes)
    return 0


if __name__ == "__main__":
    sys.exit(main())
