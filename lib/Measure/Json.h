// Plain data as JSON. A struct names its fields once, for reading and writing
// alike, in a function `describe`. An enumeration has a function `namesOf`.
// A field that the file lacks keeps its default.

#ifndef KERF_LIB_MEASURE_JSON_H
#define KERF_LIB_MEASURE_JSON_H

#include "lib/Basic/LLVM.h"
#include "llvm/Support/JSON.h"

namespace kerf {

namespace json = llvm::json;

template <typename T>
concept KeyedByName = std::same_as<typename T::key_type, std::string> &&
                      requires { typename T::mapped_type; };

template <typename T> json::Value toJson(const T &Value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return Value;
  } else if constexpr (std::is_enum_v<T>) {
    return namesOf(Value)[static_cast<size_t>(Value)];
  } else if constexpr (std::same_as<T, std::string>) {
    return json::isUTF8(Value) ? Value : json::fixUTF8(Value);
  } else if constexpr (requires { Value.has_value(); }) {
    return Value ? toJson(*Value) : nullptr;
  } else if constexpr (KeyedByName<T>) {
    json::Object All;
    for (const auto &[Key, Item] : Value)
      All[json::isUTF8(Key) ? Key : json::fixUTF8(Key)] = toJson(Item);
    return All;
  } else if constexpr (std::ranges::range<T>) {
    json::Array All;
    for (const auto &Item : Value)
      All.push_back(toJson(Item));
    return All;
  } else {
    json::Object All;
    describe(const_cast<T &>(Value),
             [&](llvm::StringLiteral Name, const auto &Field) {
               All[Name] = toJson(Field);
             });
    return All;
  }
}

template <typename T>
bool fromJson(const json::Value &From, T &Value, json::Path At) {
  const auto Fail = [&](llvm::StringLiteral Why) {
    At.report(Why);
    return false;
  };
  const json::Object *Fields = From.getAsObject();
  const json::Array *Items = From.getAsArray();
  if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
    return json::fromJSON(From, Value, At);
  } else if constexpr (std::is_enum_v<T>) {
    const ArrayRef<llvm::StringLiteral> Names = namesOf(Value);
    Value = static_cast<T>(llvm::find(Names, From.getAsString().value_or("")) -
                           Names.begin());
    return static_cast<size_t>(Value) < Names.size() || Fail("unknown name");
  } else if constexpr (requires { Value.has_value(); }) {
    return From.kind() == llvm::json::Value::Null ||
           fromJson(From, Value.emplace(), At);
  } else if constexpr (KeyedByName<T>) {
    return Fields ? all_of(*Fields,
                           [&](const auto &Field) {
                             return fromJson(Field.second,
                                             Value[Field.first.str()],
                                             At.field(Field.first));
                           })
                  : Fail("expected object");
  } else if constexpr (std::ranges::range<T>) {
    Value.clear();
    return Items ? all_of(enumerate(*Items),
                          [&](const auto &Each) {
                            typename T::value_type Item{};
                            const bool IsRead = fromJson(
                                Each.value(), Item, At.index(Each.index()));
                            Value.insert(Value.end(), std::move(Item));
                            return IsRead;
                          })
                 : Fail("expected array");
  } else {
    bool IsRead = Fields || Fail("expected object");
    describe(Value, [&](llvm::StringLiteral Name, auto &Field) {
      if (const json::Value *Given = IsRead ? Fields->get(Name) : nullptr)
        IsRead = fromJson(*Given, Field, At.field(Name));
    });
    return IsRead;
  }
}

struct FileFormat {
  llvm::StringLiteral Name;
  int Version;
  /// "a profile"
  llvm::StringLiteral Noun;
};

/// \p Contents is an object. It gets the format's name and version.
inline void printVersioned(raw_ostream &OS, const FileFormat &Format,
                           json::Value Contents) {
  (*Contents.getAsObject())["format"] = Format.Name;
  (*Contents.getAsObject())["version"] = Format.Version;
  OS << formatv("{0:2}\n", Contents);
}

/// The file is written whole or not at all.
Error writeJson(StringRef Path, const FileFormat &Format, json::Value Contents);
Error readJson(StringRef Path, const FileFormat &Format,
               function_ref<bool(const json::Value &, json::Path)> Read);

template <typename T>
Expected<T> readJson(StringRef Path, const FileFormat &Format) {
  T Value;
  if (Error Failure =
          readJson(Path, Format, [&](const json::Value &From, json::Path At) {
            return fromJson(From, Value, At);
          }))
    return Failure;
  return Value;
}

} // namespace kerf

#endif // KERF_LIB_MEASURE_JSON_H
