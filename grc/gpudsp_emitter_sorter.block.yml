id: gpudsp_emitter_sorter
label: Emitter Sorter
category: '[GPU DSP]'
flags: [python]

parameters:
- id: sort_window
  label: Sort Window
  dtype: int
  default: '16384'
- id: min_pulses
  label: Min Pulses
  dtype: int
  default: '6'
  hide: part
- id: max_wait
  label: Max Wait (s)
  dtype: raw
  default: "'auto'"

inputs:
- label: pdws
  dtype: byte
  vlen: 144

outputs:
- label: pdws
  dtype: byte
  vlen: 144

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.emitter_sorter(
        sort_window=${sort_window},
        min_pulses=${min_pulses},
        max_wait=${max_wait})

documentation: |-
  Sorts pulses into emitters by frequency, width and time of arrival. PDWs leave in their
  order, with the columns emitter and emitter_pri_s filled in. Emitter 0 is none.

  Up to Sort Window PDWs are held back, for up to Max Wait: 'auto' is 2 s, or no limit
  for a recording that is read at full speed. Min Pulses is the fewest that make an
  emitter.

file_format: 1
