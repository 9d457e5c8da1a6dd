launch-wrappers: [forall]
