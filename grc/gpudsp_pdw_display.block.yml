id: gpudsp_pdw_display
label: QT GUI PDW Display
category: '[GPU DSP]'
flags: [python]

parameters:
- id: span
  label: Time Span (s)
  dtype: real
  default: '1.0'
- id: history
  label: Max Pulses
  dtype: int
  default: '100000'
  hide: part
- id: update_time
  label: Update Period (s)
  dtype: real
  default: '0.2'
  hide: part
- id: gui_hint
  label: GUI Hint
  dtype: gui_hint
  hide: part

inputs:
- label: pdws
  dtype: byte
  vlen: 144

templates:
  imports: |-
    from gnuradio import gpudsp
    from gnuradio.gpudsp.plots.display import pdw_display
  make: |-
    pdw_display(
        span=${span},
        history=${history},
        update_time=${update_time})
    <% widget = 'self._%s_win' % id %>\
    ${widget} = self.${id}.qwidget()
    ${gui_hint() % widget}
  callbacks:
  - gpudsp.attempt(self.${id}.set_span, ${span})

documentation: |-
  Plots frequency, width, amplitude and PRI against time, with their histograms. Behind an
  Emitter Sorter, each emitter has a colour and its own PRI.

  It shows the last Time Span, but no more than Max Pulses. It never holds up the stream,
  even while the window is hidden or stuck.

file_format: 1
