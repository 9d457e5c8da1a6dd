kerf_library(kerfConfig LINKS kerfBuild $<$<NOT:$<BOOL:${KERF_STANDALONE}>>:${KERF_CLANG_TIDY_LIBRARY}>)
