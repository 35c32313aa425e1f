# SPDX-License-Identifier: GPL-3.0-or-later
"""Pictures. Nothing is imported here, since Matplotlib and Qt are slow to load."""
