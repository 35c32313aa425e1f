id: gpudsp_istft
label: Inverse STFT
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
- id: device
  label: Device
  dtype: string
  default: auto
  options: [auto, cpu, cuda]
  hide: part

inputs:
- label: frames
  dtype: complex
  vlen: ${ fft_size if type == 'complex' else fft_size // 2 + 1 }

outputs:
- label: out
  dtype: ${ type }

asserts:
- ${ 16 <= fft_size <= 65536 and fft_size % 2 == 0 }

templates:
  imports: |-
    from gnuradio import gpudsp
    from gnuradio.fft import window
  make: |-
    gpudsp.istft(
        type='${type}',
        fft_size=${fft_size},
        hop=${hop},
        window=${window},
        device=${device})

documentation: |-
  Turns an STFT's frames back into samples, with the stream's own length and tags. Give
  it the same settings as the STFT.

  A hop of None is a quarter of the FFT size. The window is a name ('hann',
  'kaiser,8.6'), a constant (window.WIN_HAMMING) or a list of taps.

file_format: 1
