"""The command as a process of its own, which may be set up as no library's host could be."""

import gc
import os

_LARGEST_REUSED = 31 << 20


def run() -> int:
    # Our matrices are small, so more threads would only take time to start and to wake.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nearly all that the collector would search is modules, which stay to the end.
    gc.set_threshold(200_000)
    # Once glibc has freed a block this large, it reuses smaller ones instead of mapping each anew
    # (M_MMAP_THRESHOLD in mallopt(3)), which takes a tenth off a large report.
    bytes(_LARGEST_REUSED)
    from judge_calibrator.cli import main

    code = main()
    gc.freeze()
    return code


if __name__ == "__main__":
    raise SystemExit(run())
