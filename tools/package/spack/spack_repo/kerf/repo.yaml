repo:
  namespace: kerf
  api: v2.0
