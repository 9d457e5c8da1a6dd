#include "lib/Measure/Portable.h"
#include <unistd.h>

namespace kerf {

Error prepareFolder(StringRef Folder, StringRef Mark) {
  std::error_code Code = sys::fs::create_directories(Folder);
  const bool IsEmpty = !Code && sys::fs::directory_iterator(Folder, Code) ==
                                    sys::fs::directory_iterator();
  if (Code)
    return createFileError(Folder, Code);
  if (!IsEmpty && !sys::fs::exists(Folder + Mark))
    return createFileError(
        Folder, createStringError("it holds other files; name a new folder"));
  return Error::success();
}

Error copyProgram(StringRef From, StringRef To) {
  std::ignore = sys::fs::remove(To);
  if (const std::error_code Code = sys::fs::copy_file(From, To))
    return createFileError(From, Code);
  if (const std::error_code Code = sys::fs::setPermissions(
          To, sys::fs::perms(sys::fs::all_all & ~sys::fs::getUmask())))
    return createFileError(To, Code);
  return Error::success();
}

std::string hostName() {
  std::array<char, 256> Host = {};
  gethostname(Host.data(), Host.size() - 1);
  return Host.data();
}

} // namespace kerf
