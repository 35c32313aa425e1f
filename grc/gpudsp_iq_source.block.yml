id: gpudsp_iq_source
label: IQ Source
category: '[GPU DSP]'
flags: [python]

parameters:
- id: path
  label: File
  dtype: file_open
  default: ''
- id: format
  label: Format
  dtype: enum
  default: sc16q11
  options: [sc16q11, cs16, cs8, cu8, cf32]
  option_labels: [SC16 Q11 (bladeRF), CS16, CS8 (HackRF), CU8 (RTL-SDR), Complex float]
  option_attributes:
    port: [sc16, sc16, sc8, sc8, complex]
- id: offset
  label: Offset (samples)
  dtype: int
  default: '0'
- id: count
  label: Count (samples)
  dtype: raw
  default: None
- id: repeat
  label: Repeat
  dtype: bool
  default: 'False'
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: device
  label: Device
  dtype: string
  default: auto
  options: [auto, cpu, cuda]
  hide: part

outputs:
- label: iq
  dtype: ${ format.port }

asserts:
- ${ offset >= 0 }

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.iq_source(
        path=${path},
        format='${format}',
        offset=${offset},
        count=${count},
        repeat=${repeat},
        device=${device})

documentation: |-
  Plays a raw IQ file into device memory, unconverted. One item is one complex sample.

  Count None reads to the end. Each run starts again at Offset.

file_format: 1
