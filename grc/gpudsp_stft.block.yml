id: gpudsp_stft
label: STFT
category: '[GPU DSP]'
flags: [python]

parameters:
- id: type
  label: Sample Type
  dtype: enum
  default: complex
  options: [complex, float]
  hide: part
- id: fft_size
  label: FFT Size
  dtype: int
  default: '2048'
- id: hop
  label: Hop
  dtype: raw
  default: None
- id: window
  label: Window
  dtype: raw
  default: "'hann'"
  hide: part
- id: output
  label: Output
  dtype: enum
  default: spectrum
  options: [spectrum, magnitude, power, db]
  option_labels: [Complex spectrum, Magnitude, Power, dB]
  option_attributes:
    port: [complex, float, float, float]
- id: normalize
  label: Normalize
  dtype: bool
  default: 'False'
  hide: ${ 'all' if output == 'spectrum' else 'none' }
- id: pad_mode
  label: Padding
  dtype: enum
  default: constant
  options: [constant, edge, reflect, symmetric, steady]
  option_labels: [Zeros, Edge value, Reflected, Symmetric, Steady tones]
  hide: part
- id: device
  label: Device
  dtype: string
  default: auto
  options: [auto, cpu, cuda]
  hide: part

inputs:
- label: in
  dtype: ${ type }

outputs:
- label: frames
  dtype: ${ output.port }
  vlen: ${ fft_size if type == 'complex' else fft_size // 2 + 1 }

asserts:
- ${ 16 <= fft_size <= 65536 and fft_size % 2 == 0 }

templates:
  imports: |-
    from gnuradio import gpudsp
    from gnuradio.fft import window
  make: |-
    gpudsp.stft(
        type='${type}',
        fft_size=${fft_size},
        hop=${hop},
        window=${window},
        output='${output}',
        normalize=${normalize if output != 'spectrum' else False},
        pad_mode='${pad_mode}',
        device=${device})

documentation: |-
  The short-time Fourier transform: one vector of bins for each hop.

  The complex spectrum feeds a Median Mask or an Inverse STFT. Magnitude, power and dB
  feed a vector or raster display, lowest frequency first. Normalize makes a full-scale
  tone peak at 0 dB.

  A hop of None is a quarter of the FFT size. The window is a name ('hann',
  'kaiser,8.6'), a constant (window.WIN_HAMMING) or a list of taps.

file_format: 1
