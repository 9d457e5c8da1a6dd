// Plain data as bytes, for the way from a child process to its parent. A struct
// lists its fields once, for writing and for reading, in a function `fields`.

#ifndef KERF_LIB_MODEL_BYTES_H
#define KERF_LIB_MODEL_BYTES_H

#include "lib/Model/Node.h"
#include "llvm/ADT/StringRef.h"
#include <cstring>
#include <string>
#include <vector>

namespace kerf {

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

template <typename T>
concept Raw = std::is_scalar_v<T> || Is<T, Span> || Is<T, Node>;
static_assert(std::has_unique_object_representations_v<Node>);

template <typename T>
concept Sequence = requires(T Items) { Items.resize(0); };

template <typename T>
concept Ordered = requires { typename T::key_compare; };

template <typename T>
concept Optional = requires(T Item) { Item.has_value(); };

class ByteWriter {
public:
  void operator()(const auto &...Values) { (write(Values), ...); }

  std::string Bytes;

private:
  template <typename T> void write(const T &Value) {
    if constexpr (Raw<T>) {
      Bytes.append(reinterpret_cast<const char *>(&Value), sizeof(T));
    } else if constexpr (Optional<T>) {
      (*this)(Value.has_value(), Value.value_or(typename T::value_type()));
    } else if constexpr (Sequence<T> || Ordered<T>) {
      write(static_cast<uint32_t>(Value.size()));
      for (const auto &Item : Value)
        write(Item);
    } else {
      fields(*this, Value);
    }
  }
};

class ByteReader {
public:
  explicit ByteReader(llvm::StringRef Bytes) : Rest(Bytes) {}

  void operator()(auto &...Values) { (read(Values), ...); }

  llvm::StringRef Rest;
  bool Failed = false;
  /// What each file is renumbered to. Index 0 stands for no file.
  std::vector<FileId> Numbers{0};

private:
  void renumber(Span &Text) {
    Text.File = Text.File < Numbers.size() ? Numbers[Text.File] : 0;
  }

  template <typename T> void read(T &Value) {
    if constexpr (Raw<T>) {
      Failed |= Rest.size() < sizeof(T);
      if (Failed)
        return;
      std::memcpy(&Value, Rest.data(), sizeof(T));
      Rest = Rest.drop_front(sizeof(T));
      if constexpr (Is<T, Span>)
        renumber(Value);
      if constexpr (Is<T, Node>)
        renumber(Value.Text);
    } else if constexpr (Optional<T>) {
      bool IsSet = false;
      (*this)(IsSet, Value.emplace());
      if (!IsSet)
        Value.reset();
    } else if constexpr (Ordered<T>) {
      std::vector<typename T::value_type> Items;
      read(Items);
      Value = T(Items.begin(), Items.end());
    } else if constexpr (Sequence<T>) {
      uint32_t Size = 0;
      read(Size);
      Failed |= Size > Rest.size();
      Value.resize(Failed ? 0 : Size);
      for (auto &Item : Value)
        read(Item);
    } else {
      fields(*this, Value);
    }
  }
};

} // namespace kerf

#endif // KERF_LIB_MODEL_BYTES_H
