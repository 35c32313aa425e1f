id: gpudsp_pdw_extractor
label: PDW Extractor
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
- id: format
  label: Format
  dtype: enum
  default: cf32
  options: [sc16q11, cs16, cs8, cu8, cf32]
  option_labels: [SC16 Q11 (bladeRF), CS16, CS8 (HackRF), CU8 (RTL-SDR), Complex float]
  option_attributes:
    port: [sc16, sc16, sc8, sc8, complex]
- id: threshold
  label: Threshold
  dtype: raw
  default: "'auto'"
- id: hysteresis
  label: Hysteresis (dB)
  dtype: raw
  default: "'auto'"
  hide: part
- id: min_width
  label: Min Width
  dtype: raw
  default: "'auto'"
- id: max_width
  label: Max Width
  dtype: raw
  default: None
  hide: part
- id: min_gap
  label: Min Gap
  dtype: raw
  default: '0'
  hide: part
- id: output
  label: Output File
  dtype: file_save
  default: ''
- id: device
  label: Device
  dtype: string
  default: auto
  options: [auto, cpu, cuda]
  hide: part
- id: min_floor
  label: Min Floor (dBFS)
  dtype: raw
  default: None
  hide: part
- id: preset
  label: Preset
  dtype: enum
  default: default
  options: [default, short, weak]
  option_labels: [Default, Short pulses, Weak pulses]
- id: false_alarm_rate
  label: False Alarms a Sample
  dtype: raw
  default: None
  hide: ${ 'all' if preset == 'default' else 'part' }
- id: start_time
  label: Start Time (UTC)
  dtype: string
  default: ''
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
- id: emitters
  label: Sort into Emitters
  dtype: bool
  default: 'False'
  options: ['False', 'True']
  option_labels: ['No', 'Yes']
- id: sort_window
  label: Sort Window
  dtype: int
  default: '16384'
  hide: ${ 'part' if emitters else 'all' }
- id: min_pulses
  label: Min Pulses
  dtype: int
  default: '6'
  hide: ${ 'part' if emitters else 'all' }
- id: max_wait
  label: Max Wait (s)
  dtype: raw
  default: "'auto'"
  hide: ${ 'part' if emitters else 'all' }

inputs:
- label: iq
  dtype: ${ format.port }
- domain: message
  id: cmd
  optional: true

outputs:
- label: pdws
  dtype: byte
  vlen: 144
  optional: true
- label: messages
  domain: message
  id: pdws
  optional: true

asserts:
- ${ sample_rate > 0 }

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.pdw_extractor(
        sample_rate=${sample_rate},
        center=${center},
        format='${format}',
        threshold=${threshold},
        hysteresis=${hysteresis},
        min_width=${min_width},
        max_width=${max_width},
        min_gap=${min_gap},
        output=${output},
        device=${device},
        min_floor=${min_floor},
        preset='${preset}',
        false_alarm_rate=${ None if preset == 'default' else false_alarm_rate },
        start_time=${start_time},
        intrapulse=${intrapulse},
        reference_level=${reference_level},
        emitters=${emitters},
        sort_window=${sort_window},
        min_pulses=${min_pulses},
        max_wait=${max_wait})
  callbacks:
  - gpudsp.attempt(self.${id}.set_sample_rate, ${sample_rate})
  - gpudsp.attempt(self.${id}.set_center, ${center})
  - >-
    gpudsp.attempt(self.${id}.set, **{
    'threshold': ${threshold},
    'hysteresis': ${hysteresis},
    'min_width': ${min_width},
    'max_width': ${max_width},
    'min_gap': ${min_gap},
    'min_floor': ${min_floor},
    'false_alarm_rate': ${ None if preset == 'default' else false_alarm_rate }})

documentation: |-
  From IQ to pulse descriptor words in one block. Name a file, connect an output, or
  both. The file is CSV, .h5, .npy, .sigmf-meta for annotations, or .sigmf-data for the
  pulses' samples.

  Threshold is a magnitude (0.1), a level ('-20dBFS'), a height above the noise floor
  ('12dB') or 'auto'. Widths and gaps are samples (10) or times ('1us'). Put values
  that have a unit in quotes. They can change while running, also by a dict or a pair
  on the cmd port.

  rx_time, rx_freq and rx_rate tags are followed. Start Time is that of the first sample
  (2026-03-01T12:00:00Z), or now for this computer's clock.

  Intrapulse Analysis adds overshoot, droop, modulation, chirp rate and the overlap flag.
  Reference Level is the power that reads as 0 dBFS. Sort into Emitters adds an Emitter
  Sorter, with its three settings.

file_format: 1
