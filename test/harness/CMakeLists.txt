add_library(LintScope MODULE LintScope.cpp)
target_link_libraries(LintScope PRIVATE kerfOptions)
target_precompile_headers(LintScope REUSE_FROM kerfClangHeaders)
set_target_properties(LintScope PROPERTIES DEFINE_SYMBOL "")
