id: gpudsp_kernel
label: Kernel
category: '[GPU DSP]'
flags: [python]

parameters:
- id: source
  label: Source
  dtype: _multiline
  default: y = x
  hide: ${ 'all' if file else 'none' }
- id: inputs
  label: Inputs
  dtype: string
  default: complex x
  hide: part
- id: outputs
  label: Outputs
  dtype: string
  default: complex y
  hide: part
- id: params
  label: Params
  dtype: raw
  default: None
- id: lookback
  label: Look-back
  dtype: int
  default: '0'
  hide: part
- id: file
  label: File
  dtype: file_open
  default: ''
  hide: ${ 'none' if file else 'part' }
- id: function
  label: Function
  dtype: string
  default: ''
  hide: ${ 'part' if file or '__global__' in source else 'all' }
- id: threads
  label: Threads
  dtype: raw
  default: None
  hide: ${ 'part' if file or '__global__' in source else 'all' }
- id: blocks
  label: Blocks
  dtype: raw
  default: None
  hide: ${ 'part' if file or '__global__' in source else 'all' }
- id: items_per_block
  label: Items per Block
  dtype: raw
  default: None
  hide: ${ 'part' if file or '__global__' in source else 'all' }
- id: shared_bytes
  label: Shared Bytes
  dtype: int
  default: '0'
  hide: ${ 'part' if file or '__global__' in source else 'all' }
- id: device
  label: Device
  dtype: string
  default: auto
  options: [auto, cpu, cuda]
  hide: part

inputs:
- label: in0
  dtype: >-
    ${ (lambda name: {'double': 'f64', 'long': 's64', 'char': 'byte'}.get(name, name))(
    inputs.split(',')[0].split()[0]) }
  vlen: >-
    ${ int((inputs.split(',')[0] + '[1').split('[')[1].strip(' ]')) }
- label: in1
  dtype: >-
    ${ (lambda name: {'double': 'f64', 'long': 's64', 'char': 'byte'}.get(name, name))(
    (inputs + ', complex x' * 4).split(',')[1].split()[0]) }
  vlen: >-
    ${ int(((inputs + ', complex x' * 4).split(',')[1] + '[1').split('[')[1].strip(' ]')) }
  hide: ${ inputs.count(',') < 1 }
- label: in2
  dtype: >-
    ${ (lambda name: {'double': 'f64', 'long': 's64', 'char': 'byte'}.get(name, name))(
    (inputs + ', complex x' * 4).split(',')[2].split()[0]) }
  vlen: >-
    ${ int(((inputs + ', complex x' * 4).split(',')[2] + '[1').split('[')[1].strip(' ]')) }
  hide: ${ inputs.count(',') < 2 }
- label: in3
  dtype: >-
    ${ (lambda name: {'double': 'f64', 'long': 's64', 'char': 'byte'}.get(name, name))(
    (inputs + ', complex x' * 4).split(',')[3].split()[0]) }
  vlen: >-
    ${ int(((inputs + ', complex x' * 4).split(',')[3] + '[1').split('[')[1].strip(' ]')) }
  hide: ${ inputs.count(',') < 3 }
- domain: message
  id: cmd
  optional: true

outputs:
- label: out0
  dtype: >-
    ${ (lambda name: {'double': 'f64', 'long': 's64', 'char': 'byte'}.get(name, name))(
    outputs.split(',')[0].split()[0]) }
  vlen: >-
    ${ int((outputs.split(',')[0] + '[1').split('[')[1].strip(' ]')) }
- label: out1
  dtype: >-
    ${ (lambda name: {'double': 'f64', 'long': 's64', 'char': 'byte'}.get(name, name))(
    (outputs + ', complex x' * 4).split(',')[1].split()[0]) }
  vlen: >-
    ${ int(((outputs + ', complex x' * 4).split(',')[1] + '[1').split('[')[1].strip(' ]')) }
  hide: ${ outputs.count(',') < 1 }
- label: out2
  dtype: >-
    ${ (lambda name: {'double': 'f64', 'long': 's64', 'char': 'byte'}.get(name, name))(
    (outputs + ', complex x' * 4).split(',')[2].split()[0]) }
  vlen: >-
    ${ int(((outputs + ', complex x' * 4).split(',')[2] + '[1').split('[')[1].strip(' ]')) }
  hide: ${ outputs.count(',') < 2 }
- label: out3
  dtype: >-
    ${ (lambda name: {'double': 'f64', 'long': 's64', 'char': 'byte'}.get(name, name))(
    (outputs + ', complex x' * 4).split(',')[3].split()[0]) }
  vlen: >-
    ${ int(((outputs + ', complex x' * 4).split(',')[3] + '[1').split('[')[1].strip(' ]')) }
  hide: ${ outputs.count(',') < 3 }

asserts:
- ${ inputs.count(',') < 4 and outputs.count(',') < 4 }
- ${ params is None or isinstance(params, dict) }

templates:
  imports: from gnuradio import gpudsp
  make: |-
    gpudsp.kernel(
        source=${None if file() else repr(source())},
        inputs=${inputs},
        outputs=${outputs},
        params=${params},
        lookback=${lookback},
        file=${file},
    % if file() or '__global__' in source:
        function=${function},
        threads=${threads},
        blocks=${blocks},
        items_per_block=${items_per_block},
        shared_bytes=${shared_bytes},
    % endif
        device=${device})
  callbacks:
  - gpudsp.attempt(self.${id}.set, **( ${params} or {}))

documentation: |-
  Runs CUDA of your own on every item, or the same source on the CPU.

  The source is expressions, one to a line, which fuse into one kernel:
      p = norm(x)
      y = p > level ? x : 0
  x[-1] is the item before, n the item's index in the stream, and k the bin of a vector.

  Or it is a __global__ function, whose arguments are named after the ports and params,
  count (items in the batch) and first (the first one's index).

  Inputs and Outputs list up to four ports each: complex x, float mask[1024]. For a length
  from a variable, write f'complex x[{fft_size}]'.

  Params is a dict in braces, such as {'level': level, 'int delay': 5}. Its values can
  change while running, also by a dict or a pair on the cmd port.

file_format: 1
