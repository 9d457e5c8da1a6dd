#include "lib/Model/Encoding.h"
#include "lib/Model/Hash.h"
#include <cstring>

namespace kerf {
namespace {

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

// Each type lists its fields once, for writing and for reading.

void fields(auto &Io, Is<Variable> auto &V) {
  Io(V.Symbol, V.LinkName, V.Owner, V.Name, V.Qualifier, V.TypeName, V.Type,
     V.Repr, V.Kind, V.Space, V.Flags, V.Length, V.Bytes, V.NameText, V.Text,
     V.TypeText, V.DeclaratorEnd);
}
void fields(auto &Io, Is<Function> auto &F) {
  Io(F.Symbol, F.LinkName, F.Closure, F.Name, F.Flags, F.Targets, F.NameText,
     F.Parameters, F.Overrides, F.Variables, F.Nodes, F.MacroSpellings);
}
void fields(auto &Io, Is<Removal> auto &R) { Io(R.Text, R.Remainder); }
void fields(auto &Io, Is<AttributeText> auto &A) {
  Io(A.Use, A.AtUse, A.InMacro);
}
void fields(auto &Io, Is<Declaration> auto &D) {
  Io(D.Declares, D.Name, D.Flags, D.NameText, D.Head, D.FirstTemplateParameter,
     D.Parameters, D.NoInline);
}
void fields(auto &Io, Is<Record> auto &R) { Io(R.Type, R.Bytes, R.Fields); }
void fields(auto &Io, Is<Callback> auto &C) { Io(C.LinkName, C.AsKernel); }
void fields(auto &Io, Is<MacroUse> auto &U) {
  Io(U.Use, U.Definition, U.IsWritten);
}
void fields(auto &Io, Is<FileSummary> auto &F) {
  Io(F.Path, F.Hash, F.IncludedAt, F.Unseen);
}
void fields(auto &Io, Is<Summary> auto &S) {
  Io(S.Files, S.Functions, S.Statics, S.Records, S.Declarations, S.Callbacks,
     S.MacroUses, S.MeasuredRecords, S.DamagedNames);
}

template <typename T>
concept Raw = std::is_scalar_v<T> || Is<T, Span> || Is<T, Node>;
static_assert(std::has_unique_object_representations_v<Node>);

template <typename T>
concept Sequence = requires(T Items) { Items.resize(0); };

class Writer {
public:
  void operator()(const auto &...Values) { (write(Values), ...); }

  std::string Bytes;

private:
  template <typename T> void write(const T &Value) {
    if constexpr (Raw<T>) {
      Bytes.append(reinterpret_cast<const char *>(&Value), sizeof(T));
    } else if constexpr (Sequence<T>) {
      write(static_cast<uint32_t>(Value.size()));
      for (const auto &Item : Value)
        write(Item);
    } else {
      fields(*this, Value);
    }
  }
};

class Reader {
public:
  explicit Reader(llvm::StringRef Bytes) : Rest(Bytes) {}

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

} // namespace

std::string encode(const Summary &S) {
  Writer Out;
  Out(S);
  return std::move(Out.Bytes);
}

llvm::Expected<Summary>
decode(llvm::StringRef Bytes,
       llvm::function_ref<FileId(const FileSummary &)> NumberOf) {
  // The table of files comes first, and is needed to read even itself.
  std::vector<FileSummary> Files;
  Reader{Bytes}(Files);
  Reader In(Bytes);
  for (const FileSummary &File : Files)
    In.Numbers.push_back(NumberOf(File));
  Summary Result;
  In(Result);
  if (In.Failed || !In.Rest.empty())
    return llvm::createStringError("its summary was cut short");
  return Result;
}

uint64_t hashOfContent(const Function &F) {
  Writer Out;
  Out(F.Symbol, F.Flags, F.Variables, F.Nodes);
  return hashOf(Out.Bytes);
}

} // namespace kerf
