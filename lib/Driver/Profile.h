// Runs `kerf profile`. It needs no shared library of LLVM.

#ifndef KERF_LIB_DRIVER_PROFILE_H
#define KERF_LIB_DRIVER_PROFILE_H

#include "lib/Measure/Profile/Recording.h"

namespace kerf {

constexpr llvm::StringLiteral DefaultProfileName = "kerf-profile.json";

struct ProfileOptions {
  ProfilerSetup Profiler;
  std::string Output = DefaultProfileName.str();
  std::vector<std::string> Command;
};

/// The program keeps kerf's own streams, and the summary goes to \p Log.
Error runProfile(const ProfileOptions &Options, raw_ostream &Log);

} // namespace kerf

#endif // KERF_LIB_DRIVER_PROFILE_H
