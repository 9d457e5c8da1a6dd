version: 1
inherit: false
checks: -kerf-noinline-device-call
advice: false
exclude: [broken.cu]
third-party: [borrowed]
extra-args: [-DCOLUMNS=16]
remove-args: [-DWRONG]
launch-wrappers: [sim::forall]
options:
  kerf-strided-access:
    min-waste-percent: 99
  kerf-specializable-value:
    max-versions: 2
