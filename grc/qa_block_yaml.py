# SPDX-License-Identifier: GPL-3.0-or-later
"""Holds the GRC definitions to the blocks' own tables of settings."""

import inspect
from pathlib import Path

import pytest
import yaml
from gnuradio import gpudsp
from gnuradio.gpudsp.plots.display import pdw_display

BLOCKS = [
    name
    for name in gpudsp.__all__
    if hasattr(getattr(gpudsp, name), "unique_id") and not name.endswith("block")
]

# A port's type must be known before the block exists, so GRC always names the format and
# reads a recording with iq_source. The rate comes from GRC's usual variable. A kernel
# starts with source to edit.
OWN_DEFAULT = {"format", "sample_rate", "center", "source"}
LEFT_OUT = {
    "pdw_extractor": {"recording", "channel", "swap_iq"},
    "iq_source": {"convert"},
}


def definition(name):
    return yaml.safe_load(
        (Path(__file__).parent / f"gpudsp_{name}.block.yml").read_text()
    )


def as_text(default):
    text = str(default).strip("'").lower()
    return "" if text in ("none", "auto") else text


def test_every_block_is_defined():
    files = Path(__file__).parent.glob("*.yml")
    assert {path.name for path in files} == {
        f"gpudsp_{name}.block.yml" for name in [*BLOCKS, "pdw_display"]
    }


@pytest.mark.parametrize("name", BLOCKS)
def test_parameters_and_defaults_match(name):
    block = definition(name)
    shown = {
        row["id"]: row["default"] for row in block["parameters"] if row["id"] != "path"
    }
    table = getattr(getattr(gpudsp, name), "parameters", list)()
    expected = {
        row.name: row.default for row in table if row.name not in LEFT_OUT.get(name, ())
    }
    assert list(shown) == list(expected)
    for key in shown.keys() - OWN_DEFAULT:
        assert as_text(shown[key]) == as_text(expected[key]), key
    for row in block["parameters"]:
        assert f"{row['id']}=" in block["templates"]["make"]
    assert block["category"] == "[GPU DSP]"


def test_the_displays_parameters_and_defaults_match():
    block = definition("pdw_display")
    *rows, _gui_hint = block["parameters"]
    expected = inspect.signature(pdw_display).parameters.values()
    assert [(row["id"], float(row["default"])) for row in rows] == [
        (own.name, own.default) for own in expected
    ]
    for row in rows:
        assert f"{row['id']}=${{{row['id']}}}" in block["templates"]["make"]


@pytest.mark.parametrize("name", [*BLOCKS, "pdw_display"])
def test_port_sizes_match(name):
    block = definition(name)
    records = {"pdws": gpudsp.pdw_dtype, "records": gpudsp.pulse_record_dtype}
    for port in block.get("inputs", []) + block.get("outputs", []):
        if port.get("label") in records:
            assert port["vlen"] == records[port["label"]].itemsize
    for row in block["parameters"]:
        if row["id"] == "format":
            sizes = [
                {"sc8": 2, "sc16": 4, "complex": 8}[t]
                for t in row["option_attributes"]["port"]
            ]
            assert sizes == [
                gpudsp.sample_bytes(option.replace("auto", "cf32"))
                for option in row["options"]
            ]
