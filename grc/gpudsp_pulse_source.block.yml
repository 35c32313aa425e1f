id: gpudsp_pulse_source
label: Pulse Source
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
  default: 3e9
- id: emitters
  label: Emitters
  dtype: int
  default: '6'
- id: seed
  label: Seed
  dtype: int
  default: '0'
- id: duration
  label: Duration (s)
  dtype: raw
  default: None
  hide: part
- id: snr
  label: Least SNR (dB)
  dtype: real
  default: '20'
- id: missing
  label: Missing Share
  dtype: real
  default: '0.1'
  hide: part
- id: spurious
  label: Spurious Share
  dtype: real
  default: '0.05'
  hide: part
- id: device
  label: Device
  dtype: string
  default: auto
  options: [auto, cpu, cuda]
  hide: part

outputs:
- label: iq
  dtype: complex
- label: pdws
  dtype: byte
  vlen: 144
  optional: true

asserts:
- ${ sample_rate > 0 }
- ${ 1 <= emitters <= 64 }
- ${ 0 <= missing <= 0.9 and 0 <= spurious <= 0.9 }

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.pulse_source(
        sample_rate=${sample_rate},
        center=${center},
        emitters=${emitters},
        seed=${seed},
        duration=${duration},
        snr=${snr},
        missing=${missing},
        spurious=${spurious},
        device=${device})

documentation: |-
  Simulates several emitters in noise: a frequency hopper, a stagger, a pair that differ
  only in PRI, and then jittered, sliding and fixed ones. The same seed gives the same
  scene. Duration None is endless.

  It runs as fast as it is read, so put a Throttle after it for a display. The optional
  output carries each pulse's true PDW.

file_format: 1
