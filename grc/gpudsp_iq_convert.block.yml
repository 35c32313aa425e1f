id: gpudsp_iq_convert
label: IQ Convert
category: '[GPU DSP]'
flags: [python]

parameters:
- id: format
  label: Format
  dtype: enum
  default: sc16q11
  options: [sc16q11, cs16, cs8, cu8, cf32]
  option_labels: [SC16 Q11 (bladeRF), CS16, CS8 (HackRF), CU8 (RTL-SDR), Complex float]
  option_attributes:
    port: [sc16, sc16, sc8, sc8, complex]
- id: device
  label: Device
  dtype: string
  default: auto
  options: [auto, cpu, cuda]
  hide: part

inputs:
- label: iq
  dtype: ${ format.port }

outputs:
- label: out
  dtype: complex

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.iq_convert(
        format='${format}',
        device=${device})

documentation: |-
  Converts samples to complex float with full scale 1. Tags stay on their samples.

file_format: 1
