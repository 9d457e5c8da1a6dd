// Tells the sources in other languages that hold kernels from those that do
// not, so that a build with the former is never called clean.

#include "lib/Build/Files.h"
#include "lib/Build/Invocation.h"

namespace kerf {

/// kerf has no parser for Fortran, in which neither case nor blanks matter.
static StringRef modelOfFortran(StringRef Path, const Invocation &Call) {
  std::string Text =
      StringRef(expectedToOptional(readText(Path)).value_or("")).lower();
  std::erase_if(Text, [](char C) { return C == ' ' || C == '\t'; });
  const auto Has = [&](std::initializer_list<StringRef> Words) {
    return any_of(
        Words, [&](StringRef Word) { return StringRef(Text).contains(Word); });
  };
  if ((Call.CompilesCuda || Path.ends_with_insensitive(".cuf")) &&
      Has({"attributes(global", "attributes(device", "attributes(grid_global",
           "$cufkernel", "<<<"}))
    return "CUDA Fortran";
  if (Call.Enabled.OpenAcc &&
      Has({"$accparallel", "$acckernels", "$accserial"}))
    return "OpenACC";
  if (Call.Enabled.OpenMP && Has({"$omptarget"}))
    return "OpenMP target";
  if (Call.Enabled.StandardParallelism && Has({"doconcurrent"}))
    return "standard parallelism";
  return {};
}

StringRef modelOfForeignKernels(const Source &File, const Invocation &Call) {
  if (File.Lang != Language::Foreign)
    return {};
  const std::string Extension = sys::path::extension(File.Path).lower();
  if (Extension.starts_with(".f") || Extension == ".cuf")
    return modelOfFortran(File.Path, Call);
  return Extension == ".cl" ? "OpenCL" : "";
}

} // namespace kerf
