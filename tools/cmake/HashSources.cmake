# cmake -DOUTPUT=FILE -DSOURCES=LIST -P HashSources.cmake
#
# Writes one hash of all the sources, as a C++ string.
foreach(source IN LISTS SOURCES)
  file(SHA1 ${source} hash)
  string(SHA1 all "${all}${hash}")
endforeach()
file(WRITE ${OUTPUT} "\"${all}\"\n")
