title: GPU DSP
brief: Pulse descriptor words from raw IQ, in blocks that keep samples on the GPU
tags: [sdr, gpu, cuda, radar, pdw]
author: [The gr-gpudsp maintainers]
copyright_owner: [The gr-gpudsp maintainers]
license: GPL-3.0-or-later
gr_supported_version: v3.10
description: >
  Finds the pulses in a stream or a recording and measures the arrival time, width,
  repetition interval, frequency, bandwidth and level of each. It runs on CUDA GPUs, or on
  the CPU with the same results, from GRC, Python, C++ and the command line.
