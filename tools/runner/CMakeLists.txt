kerf_static_program(kerf-runner libexec/kerf Main.cpp)
