kerf_unit_test(PtxTests KernelNameTest.cpp PairingTest.cpp ParserTest.cpp
  LINKS kerfPtx)

include(CheckCXXSourceCompiles)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(CMAKE_REQUIRED_LINK_OPTIONS ${sanitizers})
check_cxx_source_compiles(
  "extern \"C\" int LLVMFuzzerTestOneInput(const char *, unsigned long) { return 0; }"
  KERF_HAS_FUZZER)
if(KERF_HAS_FUZZER)
  # What reads the text is compiled again, with the sanitizers and assertions.
  set(readers Lexer Loops Measure Opcode Parser Sites)
  list(TRANSFORM readers REPLACE ".+" "${PROJECT_SOURCE_DIR}/lib/Ptx/\\0.cpp")
  add_executable(ParserFuzzer ParserFuzzer.cpp ${readers})
  target_compile_options(ParserFuzzer PRIVATE ${sanitizers} -O1 -UNDEBUG)
  target_link_options(ParserFuzzer PRIVATE ${sanitizers})
  target_link_libraries(ParserFuzzer PRIVATE kerfPtx)
endif()
