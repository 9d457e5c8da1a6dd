complete --command kerf --arguments '(kerf --complete (commandline --current-process --cut-at-cursor) 2>/dev/null)'
