#include "lib/Measure/Profile/Nsight.h"
#include "lib/Build/Files.h"
#include "lib/Measure/Lines.h"

namespace kerf {

using Cells = std::vector<std::string>;

/// A space stands for the gaps between aligned columns.
static Cells cellsOf(StringRef Line, char Separator) {
  Cells All = {""};
  bool IsQuoted = false;
  for (StringRef Rest = Line.trim(' '); !Rest.empty();) {
    if (IsQuoted && Rest.consume_front("\"\"")) {
      All.back() += '"';
    } else if (Rest.consume_front("\"")) {
      IsQuoted = !IsQuoted;
    } else if (!IsQuoted && Rest.consume_front(std::string(
                                Separator == ' ' ? 2 : 1, Separator))) {
      Rest = Rest.ltrim(' ');
      All.emplace_back();
    } else {
      All.back() += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  for (std::string &Cell : All)
    Cell = StringRef(Cell).trim().str();
  return All;
}

namespace {

/// Where the figures stand in a row.
struct Columns {
  size_t Time = 0;
  size_t Count = 0;
  size_t Name = 0;
  double Seconds = 1e-9;

  static std::optional<Columns> of(const Cells &Heads);
  Error addRow(const Cells &Row, Profile &Into) const;
};

} // namespace

std::optional<Columns> Columns::of(const Cells &Heads) {
  const auto Find = [&](StringRef Word) -> size_t {
    return find_if(Heads,
                   [&](StringRef Head) {
                     Head.consume_front_insensitive("Kernel ");
                     return Head.starts_with_insensitive(Word);
                   }) -
           Heads.begin();
  };
  Columns Found{Find("Total Time"), Find("Instances"), Find("Name")};
  if (std::max({Found.Time, Found.Count, Found.Name}) == Heads.size())
    return std::nullopt;
  const std::string Lower = StringRef(Heads[Found.Time]).lower();
  const StringRef Unit = StringRef(Lower).split('(').second;
  if (!Unit.empty() && !Unit.starts_with('n'))
    Found.Seconds = Unit.starts_with('s')    ? 1
                    : Unit.starts_with("ms") ? 1e-3
                                             : 1e-6;
  return Found;
}

/// A whole number may have any mark between its groups of digits. In a
/// fraction, the last mark is the decimal one.
static std::optional<double> numberIn(StringRef Cell, bool IsWhole) {
  constexpr size_t Group = 3;
  const auto [Digits, Exponent] = Cell.split('E');
  const size_t Last = Digits.find_last_of(".,");
  const bool HasFraction =
      Last != StringRef::npos &&
      (!IsWhole || !Exponent.empty() || Digits.size() - Last - 1 != Group);
  std::string Plain;
  for (const auto [Index, C] : enumerate(Cell))
    if (HasFraction && Index == Last)
      Plain += '.';
    else if (!StringRef(".,' \u00a0\u202f").contains(C))
      Plain += C;
  StringRef Rest = Plain;
  const std::optional<double> Number = takeNumber(Rest);
  return Rest.empty() && Number >= 0 ? Number : std::nullopt;
}

Error Columns::addRow(const Cells &Row, Profile &Into) const {
  const bool IsWide = Row.size() > std::max({Time, Count, Name});
  const auto Taken =
      IsWide ? numberIn(Row[Time], Seconds == 1e-9) : std::nullopt;
  const auto Launches = IsWide ? numberIn(Row[Count], true) : std::nullopt;
  if (!Taken || !Launches || Row[Name].empty())
    return createStringError(
        "this row of the summary lacks its time, its instances or its name: " +
        StringRef(join(Row, " ")).take_front(100));
  Into.Kernels.push_back(
      {Row[Name], {static_cast<uint64_t>(*Launches), *Taken * Seconds}});
  return Error::success();
}

static Error addObjects(const json::Array &Rows, Profile &Into) {
  for (const json::Value &Row : Rows) {
    Cells Heads, Values;
    if (const json::Object *Fields = Row.getAsObject())
      for (const auto &[Key, Value] : *Fields) {
        Heads.push_back(Key.str());
        Values.push_back(Value.getAsNumber()
                             ? formatv("{0:F9}", *Value.getAsNumber()).str()
                             : Value.getAsString().value_or("").str());
      }
    if (const std::optional<Columns> Found = Columns::of(Heads))
      if (Error Failure = Found->addRow(Values, Into))
        return Failure;
  }
  return Error::success();
}

/// \p Rest begins below the heads. The table ends at the first line after a gap
/// that is no row of it, as the next table's title is.
static Error addRows(ArrayRef<StringRef> Rest, const Columns &Found,
                     char Separator, Profile &Into) {
  bool IsAfterGap = false;
  for (const StringRef Line : Rest) {
    if (Line.trim(" \t,;").empty()) {
      IsAfterGap = true;
    } else if (!Line.trim(" -+|`").empty()) {
      Error Failure = Found.addRow(cellsOf(Line, Separator), Into);
      if (Failure && !IsAfterGap)
        return Failure;
      if (errorToBool(std::move(Failure)))
        break;
      IsAfterGap = false;
    }
  }
  return Into.Kernels.empty()
             ? createStringError("the summary has heads, but no kernel")
             : Error::success();
}

static Error addTable(StringRef Text, Profile &Into) {
  Lines All;
  for (const StringRef Line : linesOf(Text))
    append_range(All, split(Line, '\r'));
  for (const auto [Index, Line] : enumerate(All)) {
    if (Line.starts_with("[{") || Line.rtrim() == "[") {
      Expected<json::Value> Rows =
          parseJson(Text.substr(Line.begin() - Text.begin()));
      return Rows ? addObjects(*Rows->getAsArray(), Into) : Rows.takeError();
    }
    if (Line.contains_insensitive("Instances"))
      for (const char Separator : {',', ';', '\t', '|', ' '})
        if (const auto Found = Columns::of(cellsOf(Line, Separator)))
          return addRows(ArrayRef(All).drop_front(Index + 1), *Found, Separator,
                         Into);
  }
  return Error::success();
}

Expected<Profile> parseNsightSummary(StringRef Text) {
  Profile Summary{.Processes = 1};
  if (Error Failure = addTable(Text, Summary))
    return Failure;
  if (Summary.Kernels.empty())
    return createStringError(
        "this is neither a file of 'kerf profile', nor a summary of kernels in "
        "UTF-8 with the columns Total Time, Instances and Name, from "
        "'nsys stats --report cuda_gpu_kern_sum --format csv'");
  return Summary;
}

} // namespace kerf
