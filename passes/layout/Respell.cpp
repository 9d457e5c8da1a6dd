#include "passes/layout/Respell.h"
#include "lib/Dialect/Spelling.h"
#include "lib/Dialect/Storage.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace kerf::layout {

/// Without qualifiers, attributes and the decay of a parameter.
static TypeLoc bare(TypeLoc Written) {
  for (;;) {
    Written = Written.getUnqualifiedLoc();
    if (const auto Attributed = Written.getAs<AttributedTypeLoc>())
      Written = Attributed.getModifiedLoc();
    else if (const auto Adjusted = Written.getAs<AdjustedTypeLoc>())
      Written = Adjusted.getOriginalLoc();
    else if (const auto Macro = Written.getAs<MacroQualifiedTypeLoc>())
      Written = Macro.getInnerLoc();
    else if (const auto Pack = Written.getAs<PackExpansionTypeLoc>())
      Written = Pack.getPatternLoc();
    else
      return Written;
  }
}

TypeLoc baseOf(TypeLoc Written) {
  for (Written = bare(Written); Written.getNextTypeLoc();)
    Written = bare(Written.getNextTypeLoc());
  return Written;
}

Id nodeOfParameter(Recorder &R, const NamedDecl &Parameter, QualType Argument) {
  return hashOf(R.nodeAt(Parameter.getLocation()),
                spellingOf(Argument.getNonReferenceType().getUnqualifiedType(),
                           R.Context));
}

/// Whether it is `auto`, as of a variable or of a lambda's parameter.
static bool isPlaceholder(TypeLoc Written) {
  const auto Parameter = Written.getAs<TemplateTypeParmTypeLoc>();
  const auto Replaced = Written.getAs<SubstTemplateTypeParmTypeLoc>();
  return Written.getAs<AutoTypeLoc>() ||
         (Replaced &&
          Replaced.getTypePtr()->getReplacedParameter()->isImplicit()) ||
         (Parameter && Parameter.getDecl() &&
          Parameter.getDecl()->isImplicit());
}

static bool isParameter(TypeLoc Written) {
  return (Written.getAs<TemplateTypeParmTypeLoc>() ||
          Written.getAs<SubstTemplateTypeParmTypeLoc>()) &&
         !isPlaceholder(Written);
}

/// \p Written has nothing to do with the element here, but may in another
/// instance.
static void noteShared(Recorder &R, TypeLoc Written) {
  const TypeLoc Base = baseOf(Written);
  if (isParameter(Base) && Base != Written)
    R.Out.SharedTypes.push_back(R.spanOf(Base.getSourceRange()));
  const auto Template = Base.getAs<TemplateSpecializationTypeLoc>();
  if (!Template || Template.getNumArgs() == 0 ||
      Template.getArgLoc(0).getArgument().getKind() != TemplateArgument::Type)
    return;
  const TypeLoc First = Template.getArgLoc(0).getTypeSourceInfo()->getTypeLoc();
  if (isParameter(baseOf(First)))
    R.Out.SharedTypes.push_back(
        R.spanOf({Template.getBeginLoc(), Template.getTemplateNameLoc()}));
  noteShared(R, bare(First));
}

namespace {

class Speller {
public:
  Speller(Recorder &R, const TypeUse &Use) : R(R), Use(Use), Node(Use.Node) {}

  /// \p Around holds the parentheses of the declarator that \p Written is of.
  void visit(TypeLoc Written, QualType Actual, TypeRole Role,
             SourceRange Around = {});

private:
  void visitOperator(TypeLoc Written, QualType Actual, TypeRole Role,
                     SourceRange Around);
  void moveOperator(TypeLoc Written, QualType Actual, QualType Element,
                    TypeRole Role, SourceRange Around);
  void visitFunction(FunctionTypeLoc Written, const FunctionProtoType &Actual);
  void visitName(TypeLoc Written, QualType Actual);
  void visitTemplate(TemplateSpecializationTypeLoc Written, QualType Actual);
  void visitContainer(TemplateSpecializationTypeLoc Written,
                      const Container &Held);
  void unspellable(TypeLoc Written, const Twine &Why);
  /// The instances of a template, and the jobs that read a header, must agree.
  void shareText(SourceLocation Place) {
    R.flow(Node, R.nodeAt(Place), Flow::Same);
  }

  Recorder &R;
  const TypeUse &Use;
  Id Node;
};

} // namespace

void Speller::unspellable(TypeLoc Written, const Twine &Why) {
  R.refuse(Node, Written.getSourceRange(), "this type must change, but " + Why,
           "spell it as a plain pointer, reference, array or standard "
           "container of '" +
               R.Types.Name + "'");
}

void Speller::moveOperator(TypeLoc Written, QualType Actual, QualType Element,
                           TypeRole Role, SourceRange Around) {
  const TypeLoc Base = baseOf(Written);
  const bool IsDeduced = isPlaceholder(Base);
  Respelling New{.Base = R.siteOf(Base.getSourceRange()),
                 .Operator = R.siteOf(Written.getLocalSourceRange()),
                 .IsConst = Element.isConstQualified(),
                 .IsRestricted = Actual.isRestrictQualified(),
                 .Node = Node};
  if (Written.getAs<ReferenceTypeLoc>()) {
    const bool Forwards =
        !Written.getTypePtr()->castAs<ReferenceType>()->isSpelledAsLValue() &&
        (IsDeduced || Base.getAs<TemplateTypeParmTypeLoc>() ||
         Base.getAs<SubstTemplateTypeParmTypeLoc>());
    if (R.isFlat() || Forwards)
      return;
    if (Role == TypeRole::Local || (IsDeduced && Role == TypeRole::Parameter))
      New.Kind = Respelling::DeducedReference;
    else
      New.Kind = IsDeduced ? Respelling::Deduced : Respelling::Reference;
  } else if (Written.getAs<ArrayTypeLoc>() && Role != TypeRole::Parameter) {
    New.Kind = Written.getAs<VariableArrayTypeLoc>() ? Respelling::Vector
                                                     : Respelling::Array;
    if (const ConstantArrayType *Array =
            R.Context.getAsConstantArrayType(Actual))
      New.Length = Array->getZExtSize();
    New.Parentheses = Around.isValid() ? R.Names.Places.exact(Around) : Span();
  } else if (IsDeduced) {
    New.Kind = Respelling::Deduced;
  }
  if (Element.isVolatileQualified())
    unspellable(Written, "its elements are volatile");
  if (!R.Context.getLangOpts().CPlusPlus)
    R.refuse(Node, Written.getSourceRange(),
             "this is compiled as C, and the new type needs C++",
             "compile the file as C++");
  shareText(Written.getLocalSourceRange().getBegin());
  R.Out.Respellings.push_back(New);
}

void Speller::visitOperator(TypeLoc Written, QualType Actual, TypeRole Role,
                            SourceRange Around) {
  const ArrayType *Array = R.Context.getAsArrayType(Actual);
  QualType Inner = Array ? Array->getElementType() : Actual->getPointeeType();
  if (Inner.isNull())
    return;
  if (R.Types.isElement(Inner))
    moveOperator(Written, Actual, Inner, Role, Around);
  else
    visit(Written.getNextTypeLoc(), Inner, TypeRole::Other);
}

void Speller::visitFunction(FunctionTypeLoc Written,
                            const FunctionProtoType &Actual) {
  visit(Written.getReturnLoc(), Actual.getReturnType(), TypeRole::Other);
  for (const auto [Parameter, Type] :
       zip(Written.getParams(), Actual.param_types()))
    if (Parameter && Parameter->getTypeSourceInfo() &&
        !R.Types.isConstReference(Type))
      visit(Parameter->getTypeSourceInfo()->getTypeLoc(), Type,
            TypeRole::Parameter);
}

void Speller::visitContainer(TemplateSpecializationTypeLoc Written,
                             const Container &Held) {
  if (Held.IsSpecial || Held.Replacement.empty() || Written.getNumArgs() == 0 ||
      !Written.getArgLoc(0).getTypeSourceInfo())
    return unspellable(
        Written,
        "the runtime has no container with its allocator or its traits");
  const Condition When{laned(Node)};
  TypeLoc First = Written.getArgLoc(0).getTypeSourceInfo()->getTypeLoc();
  const SourceLocation End = First.getEndLoc();
  const std::string Layout = std::string(", ") + LayoutMark;
  shareText(Written.getTemplateNameLoc());
  R.replace({Written.getBeginLoc(), Written.getTemplateNameLoc()},
            Held.Replacement, When);
  R.need(Need::Header, Held.Header, Written.getSourceRange(), laned(Node));
  if (Held.Kind != Container::View && Held.Kind != Container::UniqueArray) {
    const bool HasLength = (Held.Kind == Container::Array ||
                            Held.Kind == Container::UniqueStorage) &&
                           Written.getNumArgs() > 1;
    return R.replace(
        R.after(HasLength ? Written.getArgLoc(1).getSourceRange().getEnd()
                          : End,
                Written.getRAngleLoc()),
        Layout + ">", When);
  }
  const bool HasRows = Held.Rank == 2 && R.isFlat();
  First = bare(First);
  const bool IsDynamic = Held.Kind == Container::UniqueArray
                             ? !!First.getAs<ArrayTypeLoc>()
                             : !!First.getAs<PointerTypeLoc>();
  if (HasRows && First.getAs<ConstantArrayTypeLoc>() &&
      First.getNextTypeLoc().getAs<PointerTypeLoc>()) {
    R.replace(First.getNextTypeLoc().getLocalSourceRange(), "", When);
    R.replace(End, Twine("], ") + Twine(LanesMark), When);
    R.Out.Rows.push_back(
        {Node, cast<ConstantArrayType>(First.getTypePtr())->getZExtSize(), true,
         R.spanOf(End)});
    return;
  }
  if (!IsDynamic || Held.Rank > (HasRows ? 2 : 1))
    return unspellable(Written, "the runtime's View has one run-time extent");
  R.replace(R.after(baseOf(First).getEndLoc(), End),
            HasRows ? std::string("[") + RowMark + "], " + LanesMark : Layout,
            When);
}

void Speller::visitTemplate(TemplateSpecializationTypeLoc Written,
                            QualType Actual) {
  const TemplateDecl *Template =
      Written.getTypePtr()->getTemplateName().getAsTemplateDecl();
  if (const auto *Alias = dyn_cast_if_present<TypeAliasTemplateDecl>(Template);
      Alias && !isLibraryDecl(*Alias)) {
    visit(Alias->getTemplatedDecl()->getTypeSourceInfo()->getTypeLoc(), Actual,
          TypeRole::Other);
    return;
  }
  const auto *Instance = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      Actual->getAsCXXRecordDecl());
  if (!Instance || !isa_and_present<ClassTemplateDecl>(Template))
    return unspellable(Written, "it is computed");
  if (const Container Held = containerOf(Actual);
      R.Types.isElement(Held.Element))
    return visitContainer(Written, Held);
  const SmallVector<QualType> Arguments = typeArgumentsOf(Actual);
  const TemplateParameterList &Parameters =
      *Instance->getSpecializedTemplate()->getTemplateParameters();
  const QualType *Argument = Arguments.begin();
  for (unsigned Index = 0;
       Index < Written.getNumArgs() && Argument != Arguments.end(); ++Index) {
    const TemplateArgumentLoc Given = Written.getArgLoc(Index);
    if (Given.getArgument().getKind() != TemplateArgument::Type)
      continue;
    if (!isLibraryDecl(*Instance) && isTracked(R.Types.of(*Argument)))
      R.flow(Node,
             nodeOfParameter(
                 R,
                 *Parameters.getParam(std::min(Index, Parameters.size() - 1)),
                 *Argument),
             Flow::Same);
    visit(Given.getTypeSourceInfo()->getTypeLoc(), *Argument++,
          TypeRole::Other);
  }
}

void Speller::visitName(TypeLoc Written, QualType Actual) {
  const auto Alias = Written.getAs<TypedefTypeLoc>();
  if (Alias && !isLibraryDecl(*Alias.getDecl())) {
    R.flow(Node, R.nodeAt(Alias.getDecl()->getCanonicalDecl()->getLocation()),
           Flow::Same);
    if (Actual->isPointerType() && Written.getType()->isArrayType())
      unspellable(Written, "a parameter names an array through a typedef");
    return;
  }
  // A member of a container, such as its iterator, changes with the container.
  const NestedNameSpecifierLoc Prefix = Written.getPrefix();
  const TypeLoc Scope = Prefix ? Prefix.getAsTypeLoc() : TypeLoc();
  if (Scope && !Scope.getType()->isDependentType() &&
      isTracked(R.Types.of(Scope.getType())))
    return visit(Scope, Scope.getType(), TypeRole::Other);
  if (!Scope || !Scope.getType()->isDependentType())
    unspellable(Written, "a library defines it");
}

void Speller::visit(TypeLoc Written, QualType Actual, TypeRole Role,
                    SourceRange Around) {
  Written = bare(Written);
  if (const auto Parenthesised = Written.getAs<ParenTypeLoc>())
    return visit(Parenthesised.getInnerLoc(), Actual, Role,
                 Parenthesised.getLocalSourceRange());
  if (!isTracked(R.Types.of(Actual)))
    return noteShared(R, Written);
  if (Written.getAs<PointerTypeLoc>() || Written.getAs<ReferenceTypeLoc>() ||
      Written.getAs<ArrayTypeLoc>())
    return visitOperator(Written, Actual, Role, Around);
  if (const auto Function = Written.getAs<FunctionTypeLoc>()) {
    if (const auto *Prototype =
            (Actual->isPointerType() ? Actual->getPointeeType() : Actual)
                ->getAs<FunctionProtoType>())
      visitFunction(Function, *Prototype);
  } else if (const auto Template =
                 Written.getAs<TemplateSpecializationTypeLoc>()) {
    visitTemplate(Template, Actual);
  } else if (const auto Parameter = Written.getAs<TemplateTypeParmTypeLoc>()) {
    if (Parameter.getDecl() && R.Types.of(Actual) != Shape::Reference)
      R.flow(Node, nodeOfParameter(R, *Parameter.getDecl(), Actual),
             Flow::Same);
  } else if (const auto Replaced =
                 Written.getAs<SubstTemplateTypeParmTypeLoc>()) {
    if (R.Types.of(Actual) != Shape::Reference)
      R.flow(Node,
             nodeOfParameter(R, *Replaced.getTypePtr()->getReplacedParameter(),
                             Actual),
             Flow::Same);
  } else if (const auto Declared = Written.getAs<DecltypeTypeLoc>()) {
    if (!Declared.getUnderlyingExpr()->isTypeDependent())
      R.flow(Node, Use.Evaluate(*Declared.getUnderlyingExpr()), Flow::Same);
  } else if (!Written.getAs<AutoTypeLoc>() &&
             !Written.getAs<InjectedClassNameTypeLoc>() &&
             !Written.getAs<RecordTypeLoc>()) {
    visitName(Written, Actual);
  }
}

void respell(Recorder &R, TypeLoc Written, QualType Actual,
             const TypeUse &Use) {
  if (Written)
    Speller(R, Use).visit(Written, Actual, Use.Role);
}

} // namespace kerf::layout
