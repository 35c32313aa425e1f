# SPDX-License-Identifier: GPL-3.0-or-later
"""Seeded scenes of several emitters, as PDWs with their true labels. Needs only NumPy."""

from dataclasses import dataclass, field

import numpy as np

DTYPE = np.dtype(
    [
        (name, float)
        for name in ("toa_s", "width_s", "frequency_hz", "power_dbfs", "sample_rate_hz")
    ]
)
HOPS = ("random", "many", "cyclic", "dwell", "agile")
PAIRS = ("apart", "close", "harmonic", "jittered")


@dataclass
class Emitter:
    """`levels` are its PRIs in turn. Jitter adds up, or lies about a grid."""

    levels: list
    width: float
    channels: list
    hop: str = "random"
    jitter: float = 0.0
    on_grid: bool = False
    alive: tuple = (0.0, 1.0)  # as shares of the scene
    power: float = -20.0
    scans: bool = False

    def times(self, rng, seconds):
        pri = np.mean(self.levels)
        count = int(1.3 * seconds / pri) + 2 * len(self.levels)
        steps = np.resize(np.roll(self.levels, rng.integers(len(self.levels))), count)
        jitter = steps * self.jitter * rng.uniform(-1, 1, count)
        times = np.cumsum(steps) - pri * rng.uniform(0, 0.9)
        times += jitter / 2 if self.on_grid else np.cumsum(jitter)
        start, end = np.multiply(self.alive, seconds)
        return times[(times >= start) & (times < end)]

    def frequencies(self, rng, count):
        if self.hop == "agile":
            return rng.uniform(min(self.channels), max(self.channels), count)
        if self.hop == "cyclic":
            return np.resize(self.channels, count)
        dwell = rng.integers(4, 40) if self.hop == "dwell" else 1
        return np.repeat(rng.choice(self.channels, count), dwell)[:count]


@dataclass
class Receiver:
    """Errors are standard deviations. Without `interpolates`, times are whole samples."""

    rate: float = 50e6
    center: float = 3e9
    frequency_error: float = 2e4
    width_error: float = 0.01  # relative
    toa_error: float = 0.3  # samples
    interpolates: bool = True
    outliers: float = 0.0
    collides: bool = False
    missing: float = 0.1
    spurious: float = 0.05


@dataclass
class Scene:
    pdws: np.ndarray
    labels: np.ndarray  # an emitter's place in the list, from 1; 0 if spurious
    emitters: list
    missed: list = field(default_factory=list)


def observe(emitters, seconds, receiver, rng):
    parts, missed = [], []
    for number, emitter in enumerate(emitters, 1):
        times = emitter.times(rng, seconds)
        power = np.full(len(times), emitter.power)
        if emitter.scans:
            power -= 10 + 10 * np.cos(times / seconds * rng.uniform(5, 40))
        rows = np.broadcast_arrays(
            times, emitter.width, emitter.frequencies(rng, len(times)), power, number
        )
        seen = rng.random(len(times)) >= receiver.missing
        missed.append(int(np.sum(np.diff(np.flatnonzero(seen)) - 1)))
        parts.append(np.array(rows)[:, seen])
    count = round(receiver.spurious * sum(part.shape[1] for part in parts))
    widths = [emitter.width for emitter in emitters]
    parts.append(
        [
            rng.uniform(0, seconds, count),
            _log_uniform(rng, min(widths) / 1.5, max(widths) * 1.5, count),
            receiver.center + receiver.rate * rng.uniform(-0.45, 0.45, count),
            rng.uniform(-45, -10, count),
            np.zeros(count),
        ]
    )
    return Scene(*_measured(np.hstack(parts), receiver, rng), emitters, missed)


def _measured(rows, receiver, rng):
    rows = rows[:, np.argsort(rows[0])]
    if receiver.collides:  # the later pulse is lost, and lengthens the earlier
        overrun = np.diff(rows[0]) < rows[1, :-1]
        joined = np.maximum(rows[1, :-1], np.diff(rows[0]) + rows[1, 1:])
        rows[1, :-1] = np.where(overrun, joined, rows[1, :-1])
        rows = rows[:, np.append(True, ~overrun)]
    toa, width, frequency, power, labels = rows
    count, rate = len(toa), receiver.rate

    def errors():
        wild = rng.random(count) < receiver.outliers
        weakness = 10 ** (np.clip(-20 - power, 0, 20) / 60)
        return rng.normal(size=count) * np.where(wild, 12, weakness)

    toa = toa + receiver.toa_error / rate * rng.normal(size=count)
    width = np.maximum(width * (1 + receiver.width_error * errors()), 1 / rate)
    if not receiver.interpolates:
        toa, end = np.ceil(toa * rate) / rate, np.ceil((toa + width) * rate) / rate
        width = np.round((end - toa) * rate) / rate
    pdws = np.zeros(count, DTYPE)
    pdws["toa_s"], pdws["width_s"], pdws["sample_rate_hz"] = toa, width, rate
    pdws["frequency_hz"] = frequency + receiver.frequency_error * errors()
    pdws["power_dbfs"] = power + rng.normal(size=count)
    order = np.argsort(toa, kind="stable")
    return pdws[order], labels[order].astype(int)


def _log_uniform(rng, low, high, count=None):
    return np.exp(rng.uniform(np.log(low), np.log(high), count))


def random_scene(seed, pulses=None, count=None):
    """4 to 12 emitters: a pair that differs only in PRI, a hopper, a stagger, and any."""
    rng = np.random.default_rng(seed)
    rate = _log_uniform(rng, 1e4, 1e9)
    receiver = Receiver(
        rate=rate,
        center=rng.choice([0, 60 * rate]),
        frequency_error=rate * _log_uniform(rng, 2e-5, 4e-3),
        width_error=_log_uniform(rng, 0.002, 0.04),
        toa_error=_log_uniform(rng, 0.05, 2),
        interpolates=rng.random() < 0.6,
        outliers=rng.choice([0, 0.01]),
        collides=rng.random() < 0.4,
    )
    shortest = _log_uniform(rng, 1000, 20000) / rate
    pri_range = rng.choice([4, 10, 100])

    def frequencies(count):
        return list(receiver.center + rate * rng.uniform(-0.4, 0.4, count))

    def plain():
        pri = shortest * _log_uniform(rng, 1, pri_range)
        width = max(shortest * _log_uniform(rng, 0.002, 0.04), 5 / rate)
        return Emitter([pri], width, frequencies(1), power=rng.uniform(-30, -10))

    emitters = [plain() for _ in range(count or rng.integers(4, 13))]
    first, second, hopper, stagger, *others = emitters
    _make_pair(first, second, rng.choice(PAIRS), rng)
    hopper.hop = rng.choice(HOPS)
    hopper.channels = frequencies(
        rng.integers(16, 65) if hopper.hop == "many" else rng.integers(2, 9)
    )
    hopper.jitter = rng.choice([0, 0, 0, 0.1])
    stagger.levels = list(stagger.levels[0] * rng.uniform(0.7, 1.3, rng.integers(2, 9)))
    for emitter in others:
        _vary(emitter, emitters, rng)
    rates = sum(1 / np.mean(emitter.levels) for emitter in emitters)
    seconds = (pulses or _log_uniform(rng, 2000, 40000)) / rates
    return observe(emitters, seconds, receiver, rng)


def _make_pair(first, second, kind, rng):
    second.width, second.channels, second.power = first.width, first.channels, first.power
    ratio = {
        "close": rng.uniform(1.01, 1.08),
        "harmonic": rng.choice([1.5, 2, 3]),
    }.get(kind, rng.uniform(1.15, 2.5))
    second.levels = [first.levels[0] * ratio]
    if kind == "jittered":
        first.jitter, second.jitter = rng.uniform(0.01, 0.12, 2)
        first.on_grid = second.on_grid = rng.random() < 0.5


def _vary(emitter, emitters, rng):
    pri, kind = emitter.levels[0], rng.integers(4)
    if kind == 0:
        emitter.jitter, emitter.on_grid = rng.uniform(0.02, 0.2), rng.random() < 0.5
    elif kind == 1:
        emitter.levels = list(
            pri * np.linspace(1, rng.uniform(1.2, 2.5), rng.integers(10, 60))
        )
    other, shared = emitters[rng.integers(len(emitters))], rng.integers(5)
    if shared == 0:
        emitter.width = other.width
    elif shared == 1:
        emitter.channels = other.channels[:1]
    if rng.random() < 0.2:
        emitter.alive = (rng.uniform(0, 0.5), rng.uniform(0.7, 1.3))
    emitter.scans = rng.random() < 0.3


def v_measure(truth, labels):
    """Rosenberg and Hirschberg's. Label 0 counts as a class like any other."""

    def entropy(values):
        shares = np.unique(values, return_counts=True)[1] / len(values)
        return -np.sum(shares * np.log(shares))

    truth, labels = np.asarray(truth, np.int64), np.asarray(labels, np.int64)
    apart = entropy(truth) + entropy(labels)
    return 2 * (1 - entropy((truth << 32) + labels) / apart) if apart else 1.0
