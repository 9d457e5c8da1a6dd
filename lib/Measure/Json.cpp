#include "lib/Measure/Json.h"
#include "lib/Build/Files.h"

namespace kerf {

Error writeJson(StringRef Path, const FileFormat &Format,
                json::Value Contents) {
  return writeFile(Path, [&](raw_ostream &OS) {
    printVersioned(OS, Format, std::move(Contents));
    return Error::success();
  });
}

Error readJson(StringRef Path, const FileFormat &Format,
               function_ref<bool(const json::Value &, json::Path)> Read) {
  Expected<json::Object> Whole = readVersioned(Path, Format.Version);
  if (!Whole)
    return Whole.takeError();
  if (Whole->getString("format") != Format.Name)
    return createStringError(Path + " is not " + Format.Noun);
  json::Path::Root At(Format.Name);
  // The error names fields by their keys in this value.
  const json::Value Contents = std::move(*Whole);
  if (!Read(Contents, At))
    return createStringError(Path + " is damaged: " + toString(At.getError()));
  return Error::success();
}

} // namespace kerf
