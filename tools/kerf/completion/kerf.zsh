#compdef kerf

local -a offers=(${(f)"$($words[1] --complete "$words[1,CURRENT]" 2>/dev/null)"})
if (($#offers)); then
  compadd -S '' -- ${(M)offers:#*[=:]}
  compadd -- ${offers:#*[=:]}
else
  compset -P '--*='
  _files
fi
