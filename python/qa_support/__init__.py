# SPDX-License-Identifier: GPL-3.0-or-later
"""Signals, references and flowgraph helpers that the tests share."""
