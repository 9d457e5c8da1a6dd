// A build as bytes.

#ifndef KERF_LIB_DRIVER_BUILDBYTES_H
#define KERF_LIB_DRIVER_BUILDBYTES_H

#include "lib/Build/Build.h"
#include "lib/Model/Bytes.h"
#include "llvm/Support/xxhash.h"

namespace kerf {

template <typename Io, Is<Optimization> T> void fields(Io &Do, T &O) {
  Do(O.HostLevel, O.DropsAssertions, O.DebugsDevice);
}

template <typename Io, Is<CompileJob> T> void fields(Io &Do, T &J) {
  Do(J.File, J.Directory, J.Command, J.ClangArguments, J.LinkTargets,
     J.CMakeTarget, J.Speed, J.Obstacle, J.GccVersion, J.LaunchWrappers,
     J.Device.Program, J.Device.Options, J.Device.Flags, J.Device.Architectures,
     J.IsCuda, J.IsNvcc, J.IsFromFindCuda, J.RelocatableDeviceCode,
     J.DeviceLinkTimeOptimization);
}

/// The same for two builds that no check can tell apart.
inline uint64_t hashOfCommands(const Build &TheBuild) {
  ByteWriter Out;
  Out(TheBuild.Jobs, TheBuild.LeftOut, TheBuild.CMakeDefaults,
      TheBuild.IsFragment);
  return llvm::xxh3_64bits(Out.Bytes);
}

} // namespace kerf

#endif // KERF_LIB_DRIVER_BUILDBYTES_H
