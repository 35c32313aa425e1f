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
  vlen: 144

outputs:
- label: messages
  domain: message
  id: pdws
  optional: true

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.pdw_sink(
        path=${path})

documentation: |-
  Writes pulse descriptor words to a file in the format of its extension: CSV, .h5, .npy,
  or .sigmf-meta for annotations. The name - is the console, and no name is no file.
  The message port sends a dict for each.

file_format: 1
