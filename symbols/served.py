#!/usr/bin/env python3
"""Prints docs/served.md from the list of names."""

import re
import textwrap

from refresh import listed_names

PREFIX = re.compile(r"(I[sdcz](?=am)|Sc(?=asum|nrm2)|Dz|Cs(?=rot|scal)|Zd(?=rot|scal)|HS[HS]|TS[ST]|[SDCZH])(?=[a-z])")
ORDER = "SDCZHT"


def plain(name: str) -> str:
    return re.sub(r"^cublas|_v2|_64$", "", name)


def routine_rows(names: set[str]) -> list[str]:
    prefixes: dict[str, set[str]] = {}
    wide = set()
    for name in names:
        match = None if re.fullmatch(r"(Copy|Dotc?|Scal|Swap)Ex", plain(name)) else PREFIX.match(plain(name))
        prefix = match.group() if match else ""
        stem = plain(name).removeprefix(prefix)
        prefixes.setdefault(stem, set()).add(prefix)
        if name.endswith("_64"):
            wide.add(stem)
    rows = []
    for stem in sorted(prefixes, key=lambda stem: (stem.lower(), stem)):
        typed = sorted(filter(None, prefixes[stem]), key=lambda p: (ORDER.index(p.lstrip("I")[0].upper()), p))
        rows.append(f"| {stem} | {' '.join(typed) or '-'} | {'yes' if stem in wide else 'no'} |")
    return rows


def paragraph(names: set[str]) -> str:
    return textwrap.fill(", ".join(sorted({plain(name) for name in names})) + ".", 120)


def main() -> None:
    routines = listed_names(row="CX_ROUTINE(result, name, ...)")
    served = listed_names(row="CX_NATIVE(result, name, ...)") | listed_names(row="CX_ALIAS(name, target)")
    forwarded = listed_names() - served
    lt = {name for name in served if name.startswith("cublasLt")}
    print(f"""# What runs without cuBLAS

We serve {len(served)} names, shown here without `cublas` and `_v2`. `symbols/served.py` writes this page.

## Routines

| Routine | Type prefixes | `_64` |
| --- | --- | --- |
{chr(10).join(routine_rows(routines - lt))}

## Handles, settings and transfers

{paragraph(served - routines - lt)}

## cuBLASLt

{paragraph(lt)}

## Forwarded only

The other {len(forwarded)} names, in `symbols/forwarded.def`, need NVIDIA's library: the legacy API without handles,
cublasXt, cuBLASLt's logger and emulation descriptors, `cublasUint8gemmBias`, `cublasXerbla`, and names that NVIDIA does
not document.""")


if __name__ == "__main__":
    main()
