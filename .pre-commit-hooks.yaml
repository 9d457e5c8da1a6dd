- id: kerf
  name: kerf
  description: Reports the lost kernel speed that a commit causes or touches.
  entry: kerf check --changed-since=HEAD
  language: system
  # A value can be constant only in the light of every caller.
  pass_filenames: false
  types_or: [c, c++, cuda]
