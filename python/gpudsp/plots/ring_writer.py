# SPDX-License-Identifier: GPL-3.0-or-later
"""A program that copies standard input round a ring in shared memory, until it ends.

It imports nothing of the package, so that it starts at once.
"""

import mmap
import os
import sys

COUNT_BYTES = 8  # the memory starts with the number of bytes written so far
MOST_IN_FLIGHT = 1 << 20


def main(descriptor: int) -> None:
    memory = memoryview(mmap.mmap(descriptor, 0))
    written, ring = memory[:COUNT_BYTES].cast("Q"), memory[COUNT_BYTES:]
    while count := os.readv(0, [ring[written[0] % len(ring) :][:MOST_IN_FLIGHT]]):
        written[0] += count


if __name__ == "__main__":
    main(int(sys.argv[1]))
