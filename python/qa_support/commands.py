# SPDX-License-Identifier: GPL-3.0-or-later
"""Commands, as a shell runs them."""

import subprocess


def run(*arguments, **settings):
    return subprocess.run(
        [*map(str, arguments)], capture_output=True, text=True, check=False, **settings
    )
