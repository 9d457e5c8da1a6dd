// Calls into libraries that the program has loaded, or that are loaded for it.

#ifndef KERF_TOOLS_PROFILER_DRIVER_H
#define KERF_TOOLS_PROFILER_DRIVER_H

#include <dlfcn.h>

namespace kerf::profiler {

/// Yields its status, which is 0 for success, and -1 if there is no such
/// function. The arguments must have the very types of its parameters.
template <typename... Types>
int callIn(void *Library, const char *Name, Types... Arguments) {
  auto *Function = reinterpret_cast<int (*)(Types...)>(
      Library ? dlsym(Library, Name) : nullptr);
  return Function ? Function(Arguments...) : -1;
}

template <typename... Types>
int callDriver(const char *Name, Types... Arguments) {
  static void *const Driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return callIn(Driver, Name, Arguments...);
}

} // namespace kerf::profiler

#endif // KERF_TOOLS_PROFILER_DRIVER_H
