#include "lib/Measure/Profile/KernelNames.h"
#include "llvm/Demangle/Demangle.h"

namespace kerf {

std::string readableName(StringRef Recorded) {
  // Kokkos joins the types of a functor and its tag with a slash. A short label
  // such as "f" would pass for a built-in type.
  return join(map_range(split(Recorded, '/'),
                        [](StringRef Part) {
                          const StringRef Bare = Part.ltrim('*');
                          const std::unique_ptr<char, decltype(&free)> Name(
                              Bare.find_first_of("_NZ123456789") == 0
                                  ? llvm::itaniumDemangle(Bare)
                                  : nullptr,
                              free);
                          return Name ? std::string(Name.get()) : Part.str();
                        }),
              "/");
}

std::string withoutSignature(StringRef Profiled) {
  std::string Text = Profiled.str();
  for (const StringRef Unnamed : {"(anonymous namespace)::", "<unnamed>::"})
    Text = join(split(Text, Unnamed), "");
  StringRef Rest = Text;
  Rest.consume_front("void ");
  const StringRef Name =
      Rest.take_until([](char C) { return C == '<' || C == '('; });
  return Name.empty() || Name.contains(' ') ||
                 (Rest.contains("::'lambda") && !Profiled.starts_with("void "))
             ? Profiled.str()
             : Name.str();
}

static bool hasWord(StringRef Text, StringRef Word) {
  const auto IsInWord = [&](size_t At) {
    return At < Text.size() && (llvm::isAlnum(Text[At]) || Text[At] == '_');
  };
  for (size_t At = Text.find(Word); At < Text.size();
       At = Text.find(Word, At + 1))
    if (!IsInWord(At - 1) && !IsInWord(At + Word.size()))
      return true;
  return false;
}

std::optional<std::string> matchKernel(StringRef Profiled,
                                       ArrayRef<KernelName> Known) {
  using enum KernelName::Form;
  std::string Plain = withoutSignature(Profiled);
  std::string Label = Profiled.str();
  const bool IsLambda = Profiled.contains("lambda") ||
                        Profiled.contains("$_") || Profiled.contains("__nv_");
  const KernelName *Best = nullptr;
  for (const KernelName &Each : Known) {
    if (Each.Labels.contains(Label))
      return Label;
    if (Each.Is == Function && Each.Name == Plain && Each.Runs.empty())
      return Plain;
    // Nsight Systems can leave out the namespaces. A library's kernel has the
    // functor, or the function around the lambda, in its template arguments.
    const StringRef Last =
        StringRef(Each.Name).substr(Each.Name.rfind(':') + 1);
    const bool Fits = Each.Is == Function
                          ? Last == Plain || Each.Name == Plain
                          : (Each.Is == Functor || IsLambda) &&
                                !Profiled.contains(" [") && !Last.empty() &&
                                hasWord(Profiled, Last);
    const auto RankOf = [&](const KernelName &Of) {
      return std::tuple(Of.Runs.empty(), (Of.Is == Lambda) == IsLambda,
                        Profiled.contains(Of.Name), Of.Name.size());
    };
    if (Fits && (!Best || RankOf(Each) > RankOf(*Best)))
      Best = &Each;
  }
  return Best ? std::optional(Best->Name) : std::nullopt;
}

bool isArrayUpkeep(StringRef Profiled) {
  return Profiled.starts_with("Kokkos::View");
}

std::string familyOf(StringRef Profiled, ArrayRef<KernelName> Known) {
  return matchKernel(Profiled, Known).value_or(withoutSignature(Profiled));
}

} // namespace kerf
