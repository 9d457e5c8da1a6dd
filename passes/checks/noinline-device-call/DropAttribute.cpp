#include "passes/checks/noinline-device-call/DropAttribute.h"
#include "lib/Refactor/Assumptions.h"

namespace kerf {

std::vector<AttributeText> noInlineAttributesOf(const Workspace &W,
                                                const Function &F) {
  std::vector<AttributeText> All;
  for (const Function *Twin : W.Uses.twinsOf(F))
    for (const Declaration &D : W.P.declarations(*Twin))
      for (const AttributeText &Attribute : D.NoInline)
        if (Attribute.Use && none_of(All, [&](const AttributeText &Had) {
              return Had.Use == Attribute.Use;
            }))
          All.insert(D.NameText == F.NameText ? All.begin() : All.end(),
                     Attribute);
  return All;
}

static void apply(const Removal &Change, FixBuilder &Out) {
  if (Change.Remainder.empty())
    Out.removeWords(Change.Text);
  else
    Out.replace(Change.Text, Change.Remainder);
}

/// Whether the use of a macro means the same in every job, attributes aside.
static bool canWriteOut(const Workspace &W, const AttributeText &Attribute) {
  const ArrayRef<Span> Definitions = W.P.macrosUsedAt(Attribute.Use);
  const auto NumFull = count_if(Definitions, [&](Span Definition) {
    return W.Source.tokensIn(Definition).size() > 1;
  });
  return Attribute.AtUse.Text &&
         (Definitions.size() <= 1 ||
          (NumFull <= 1 && Attribute.AtUse.Remainder.empty()));
}

static bool isOnlyUsedAt(const Workspace &W, Span InMacro,
                         ArrayRef<AttributeText> Attributes) {
  return InMacro && all_of(W.P.usesOfMacroAround(InMacro), [&](Span Use) {
           return any_of(Attributes, [&](const AttributeText &Attribute) {
             return Attribute.Use.contains(Use);
           });
         });
}

/// Removes \p Attribute, which is one of \p All, so that only inlining changes.
static Verdict drop(const AttributeText &Attribute, ArrayRef<AttributeText> All,
                    FixBuilder &Out) {
  const Workspace &W = Out.W;
  const StringRef Macro =
      W.Source.of(W.Source.after(Attribute.Use.start()).Text);
  auto Defines = [&](Span Name) { return W.Source.isMacroDefinition(Name); };
  const bool HasOtherMeaning =
      Attribute.InMacro.Text && any_of(W.Source.unseenUsesOf(Macro), Defines);
  const bool CanEditMacro = isOnlyUsedAt(W, Attribute.InMacro.Text, All) &&
                            W.P.file(Attribute.InMacro.Text.File).IsInProject;
  if (canWriteOut(W, Attribute) && !(HasOtherMeaning && CanEditMacro)) {
    apply(Attribute.AtUse, Out);
    if (HasOtherMeaning)
      requireNoUnseenUse(Macro, Defines, Out);
  } else if (CanEditMacro) {
    apply(Attribute.InMacro, Out);
    requireNoUnseenUse(Macro, std::not_fn(Defines), Out);
    if (W.P.file(Attribute.InMacro.Text.File).IsShared)
      Out.addGlobalName(Macro, Attribute.InMacro.Text.File);
  } else {
    return {};
  }
  return Verdict::proved();
}

std::optional<Fix> dropNoInline(const Workspace &W, const Function &F) {
  const std::vector<AttributeText> Attributes = noInlineAttributesOf(W, F);
  FixBuilder Out(W);
  Proof Dropped = Proof::join(Attributes, [&](const AttributeText &Each) {
    return drop(Each, Attributes, Out);
  });
  if (Dropped.isUnknown())
    return std::nullopt;
  return std::move(Out).finish("drop the attribute from " + inQuotes(F.Name),
                               std::move(Dropped));
}

} // namespace kerf
