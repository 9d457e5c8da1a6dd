// The exit codes, which every command shares and users' scripts rely on.

#ifndef KERF_LIB_DRIVER_EXITCODE_H
#define KERF_LIB_DRIVER_EXITCODE_H

namespace kerf {

enum class ExitCode {
  Clean = 0,
  WarningsRemain = 1,
  /// kerf could not do the whole job, and has changed no file.
  Incomplete = 2,
};

} // namespace kerf

#endif // KERF_LIB_DRIVER_EXITCODE_H
