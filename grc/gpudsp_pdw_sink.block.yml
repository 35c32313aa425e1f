id: gpudsp_pdw_sink
label: PDW Sink
category: '[GPU DSP]'
flags: [python]

parameters:
- id: path
  label: File
  dtype: file_save
  default: pdws.csv

inputs:
- label: pdws
  dtype: byte
  vlen: 64

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.pdw_sink(
        path=${path})

documentation: |-
  Writes pulse descriptor words to a CSV file as they arrive. The name - is the console.

file_format: 1
