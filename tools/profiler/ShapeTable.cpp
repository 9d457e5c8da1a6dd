#include "tools/profiler/ShapeTable.h"
#include <bitset>
#include <cstring>

namespace kerf::profiler {

void ShapeTable::add(LaunchBytes Launch, Activity Spent) {
  constexpr size_t MostKinds = 32;
  for (const size_t At : Varying)
    Launch[At] = 0;
  Kinds[std::move(Launch)] += Spent;
  while (Kinds.size() > MostKinds)
    giveUpByte();
}

void ShapeTable::giveUpByte() {
  std::vector<std::bitset<256>> Seen(Kinds.begin()->first.size());
  for (const LaunchBytes &Launch : make_first_range(Kinds))
    for (auto [Values, Byte] : zip(Seen, Launch))
      Values.set(static_cast<uint8_t>(Byte));
  const size_t Worst =
      std::ranges::max_element(
          Seen, {}, [](const auto &Values) { return Values.count(); }) -
      Seen.begin();
  Varying.insert(Worst);
  for (const auto &[Launch, Spent] : std::exchange(Kinds, {})) {
    LaunchBytes Masked = Launch;
    Masked[Worst] = 0;
    Kinds[std::move(Masked)] += Spent;
  }
}

std::vector<LaunchShape>
ShapeTable::shapes(ArrayRef<size_t> ParameterBytes) const {
  std::vector<LaunchShape> All;
  for (const auto &[Launch, Spent] : Kinds) {
    LaunchShape &Shape = All.emplace_back(
        LaunchShape{.Launches = Spent.Count, .Seconds = Spent.Seconds});
    size_t At = 0;
    for (const size_t Word : seq(SizeWords)) {
      unsigned Size = 0;
      if (Varying.lower_bound(At) == Varying.lower_bound(At + sizeof Size))
        std::memcpy(&Size, &Launch[At], sizeof Size);
      (Word < SizeWords / 2 ? Shape.Grid : Shape.Block).push_back(Size);
      At += sizeof Size;
    }
    for (const size_t Bytes : ParameterBytes) {
      std::string &Text = Shape.Arguments.emplace_back();
      for (const size_t End = At + Bytes; At != End; ++At)
        Text += Varying.contains(At) ? "??"
                                     : llvm::toHex(StringRef(&Launch[At], 1),
                                                   /*LowerCase=*/true);
    }
  }
  return All;
}

} // namespace kerf::profiler
