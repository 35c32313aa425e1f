id: gpudsp_pulse_fft
label: Pulse FFT
category: '[GPU DSP]'
flags: [python]

parameters:
- id: sample_rate
  label: Sample Rate
  dtype: real
  default: samp_rate
- id: center
  label: Center Frequency
  dtype: real
  default: '0'
- id: spectrum_size
  label: Spectrum Size
  dtype: int
  default: '4096'
  hide: part
- id: window
  label: Spectrum Window
  dtype: enum
  default: hann
  options: [rectangular, hann, hamming, blackman, blackman-harris, flattop]
  hide: part
- id: device
  label: Device
  dtype: string
  default: auto
  options: [auto, cpu, cuda]
  hide: part
- id: intrapulse
  label: Intrapulse Analysis
  dtype: bool
  default: 'False'
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: reference_level
  label: Reference Level (dBm)
  dtype: raw
  default: None
  hide: part

inputs:
- label: records
  dtype: byte
  vlen: 80
- label: samples
  dtype: complex

outputs:
- label: pdws
  dtype: byte
  vlen: 144
- label: spectra
  dtype: float
  vlen: ${ spectrum_size }
  optional: true

asserts:
- ${ sample_rate > 0 }
- ${ 16 <= spectrum_size <= 65536 and spectrum_size & (spectrum_size - 1) == 0 }

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.pulse_fft(
        sample_rate=${sample_rate},
        center=${center},
        spectrum_size=${spectrum_size},
        window='${window}',
        device=${device},
        intrapulse=${intrapulse},
        reference_level=${reference_level})
  callbacks:
  - gpudsp.attempt(self.${id}.set_sample_rate, ${sample_rate})
  - gpudsp.attempt(self.${id}.set_center, ${center})

documentation: |-
  Measures the pulses from a Pulse Detector, and gives a pulse descriptor word for each.
  rx_rate and rx_freq tags before the detector win over the rate and the centre.

  The optional output is each pulse's spectrum in dBFS, lowest frequency first. Its size
  is a power of two. Size and window do not affect the measurements.

  Intrapulse Analysis adds overshoot, droop, modulation, chirp rate and the overlap flag.
  Reference Level is the power that reads as 0 dBFS.

file_format: 1
