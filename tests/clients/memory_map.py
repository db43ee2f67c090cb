import sys
from pathlib import Path


def check_if_alone():
    """With --alone, every mapped file named like cuBLAS must be too small to be NVIDIA's."""
    if "--alone" in sys.argv:
        mapped = {Path(line.split(maxsplit=5)[5].strip()) for line in open("/proc/self/maps") if "libcublas" in line}
        assert mapped and all(path.stat().st_size < 50 << 20 for path in mapped), mapped
        print("mapped:", *sorted(map(str, mapped)))
