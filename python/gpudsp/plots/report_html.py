# SPDX-License-Identifier: GPL-3.0-or-later
"""A report as a web page that needs no other file, and runs nothing."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterable

from .canvas import as_png
from .palette import Palette
from .report import Report
from .style import FAINT_INK, INK, LEFT, RIGHT, RULE, styled

_HEAD = f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<style>
body {{ max-width: 1350px; margin: 1.5em auto 3em; font: 14px system-ui, sans-serif;
  color: {INK}; background: white }}
header {{ margin: 0 {1 - RIGHT:.1%} 0 {LEFT:.1%} }}
section {{ margin: 0 {1 - RIGHT:.1%}; overflow-x: auto; font-size: 13px }}
h1 {{ font-size: 22px; margin: 0 0 .3em; overflow-wrap: anywhere }}
h2 {{ font-size: 16px }}
p {{ margin: .3em 0; color: {FAINT_INK}; overflow-wrap: anywhere }}
p span {{ display: inline-block; margin-right: 1.5em }}
img {{ display: block; width: 100% }}
table {{ width: 100%; font-size: inherit;
  border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .35em .6em; text-align: right; white-space: nowrap;
  border-bottom: 1px solid {RULE} }}
tr > :last-child {{ width: 100%; text-align: left; white-space: normal }}
</style>"""


def render_html(report: Report) -> bytes:
    palette = Palette(report.pdws["emitter"])
    with styled():
        images = [
            f'<img alt="{description}" src="data:image/png;base64,'
            f'{base64.b64encode(as_png([figure])).decode()}">'
            for description, figure in report.figures(palette).items()
        ]
    lines = [
        _HEAD,
        _each("title", [report.title]),
        f"<header>{_each('h1', [report.title])}",
        f"<p>{_each('span', report.facts())}</p>{_each('p', report.notes)}</header>",
        *images,
        f"<section><h2>Emitters</h2>{_table(report, palette)}</section>",
        "</html>\n",
    ]
    return "\n".join(lines).encode()


def _table(report: Report, palette: Palette) -> str:
    if not report.emitters:
        return "<p>None was found.</p>"
    rows = [
        f'<tr><td style="color: {palette.colour_of(row.number)}">●</td>'
        f"{_each('td', row.cells)}</tr>"
        for row in report.emitters
    ]
    headings = _each("th", ["", *report.headings])
    return "\n".join([f"<table><tr>{headings}</tr>", *rows, "</table>"])


def _each(tag: str, texts: Iterable[str]) -> str:
    return " ".join(f"<{tag}>{html.escape(_printable(text))}</{tag}>" for text in texts)


def _printable(text: str) -> str:
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)
