id: gpudsp_pulse_sink
label: Pulse Sink
category: '[GPU DSP]'
flags: [python]

parameters:
- id: path
  label: File
  dtype: file_save
  default: pulses.sigmf-data

inputs:
- label: pdws
  dtype: byte
  vlen: 144
- label: records
  dtype: byte
  vlen: 80
- label: samples
  dtype: complex

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.pulse_sink(
        path=${path})

documentation: |-
  Writes each pulse's own samples to a SigMF recording, with its pulse descriptor word as
  an annotation. Connect a Pulse FFT's output, and both outputs of its Pulse Detector.

file_format: 1
