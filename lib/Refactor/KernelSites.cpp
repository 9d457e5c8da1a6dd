#include "lib/Refactor/KernelSites.h"
#include "lib/Analysis/Flow/Launches.h"
#include "lib/Refactor/BodyAsLambda.h"

namespace kerf {

std::string literalLabelOf(const Workspace &W, const Node &Launch) {
  const Node *Label = labelOf(Launch);
  if (!Label || !Label->isSpelled() ||
      Label->detail<LabelForm>() != LabelForm::Literal)
    return {};
  const StringRef Text = W.Source.of(Label->Text);
  return Text.count('"') == 2 && Text.starts_with('"') && !Text.contains('\\')
             ? Text.trim('"').str()
             : "";
}

namespace {

class SiteFinder {
public:
  /// \p F is the body of \p K, or its work.
  SiteFinder(const Workspace &W, Kernel K, const Function &F)
      : W(W), K(K), F(F) {}

  KernelSite run(const LambdaMaker &Maker) &&;

private:
  void readCode();
  void readLaunches();
  void addInputs(const Variable &V, KernelInput Whole, unsigned Depth);

  const Workspace &W;
  Kernel K;
  const Function &F;
  KernelSite Site;
  KernelInstance Instance;
  /// The variables and fields that its code names.
  DenseSet<Id> Named;
  std::set<KernelInput> Sizes;
};

} // namespace

static void countStruct(const Workspace &W, const Node &N, KernelSite &Site) {
  const Record *Element = N.is(Op::Element) ? W.P.record(N.Type) : nullptr;
  if (Element && Element->IsPlain && Element->Fields.size() > 1 &&
      !W.P.isPinned(N.Type) && Element->NameText &&
      W.P.file(Element->NameText.File).IsInProject)
    ++Site.Structs
          .try_emplace(Element->Name, KernelSite::StructUse{W.Source.rangeOf(
                                          Element->NameText)})
          .first->second.Places;
}

static void addSizes(const Node &Size, std::set<KernelInput> &Into) {
  const auto Scope = Size.detail<Among>();
  const bool IsOneAxis = (Scope == Among::Block || Scope == Among::Blocks) &&
                         axisOf(Size.Ref) != UnknownAxis;
  for (const auto [Axis, Letter] : enumerate(StringRef("xyz"))) {
    if (IsOneAxis && Axis != axisOf(Size.Ref))
      continue;
    const auto Index = static_cast<unsigned>(Axis);
    if (Scope != Among::Blocks)
      Into.insert(
          {std::string("blockDim.") + Letter, KernelInput::BlockSize, Index});
    if (Scope == Among::Blocks || Scope == Among::Grid)
      Into.insert(
          {std::string("gridDim.") + Letter, KernelInput::GridSize, Index});
  }
}

void SiteFinder::readCode() {
  SetVector<const Function *> Reached;
  Reached.insert(&F);
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    const Function &Each = *Reached[Next];
    if (Next != 0 && &Each == K.Work)
      continue;
    if (Each.body().Text)
      Site.Code.insert(W.Source.rangeOf(Each.body().Text));
    for (const Node &N : Each.Nodes) {
      countStruct(W, N, Site);
      if (N.isInvocation())
        Reached.insert_range(W.Device.calleesOf(N, K.RunsOn));
      else if (N.is(Op::Variable) || N.is(Op::Field))
        Named.insert(N.Ref);
      else if (N.is(Op::LaunchSize))
        addSizes(N, Sizes);
    }
  }
}

void SiteFinder::readLaunches() {
  const auto Launches = launchesOf(W, K);
  // A wrapper is timed by all the kernels that it runs.
  if (K.Work && &F != K.Work)
    Site.Called.Runs.insert(K.Work->Qualifier + K.Work->Name);
  for (const Node *Launch : Launches)
    if (const std::string Label =
            K.Body->Label.empty() ? literalLabelOf(W, *Launch) : K.Body->Label;
        !Label.empty())
      Site.Called.Labels.insert(Label);
    else
      Site.HasOpenLabel |= labelOf(*Launch) || !configurationOf(*Launch);
  Site.HasOpenLabel = Site.Called.Is != KernelName::Form::Function &&
                      (Site.HasOpenLabel || Launches.empty());
  const bool IsBounded = any_of(W.P.declarations(F), [&](const Declaration &D) {
    return D.Head && W.Source.find(D.Head, "__launch_bounds__");
  });
  Site.HasOpenBlockSize = Site.Called.Is == KernelName::Form::Function &&
                          !IsBounded &&
                          (Launches.empty() || !W.Uses.addressesOf(F).empty() ||
                           any_of(Launches, [&](const Node *Launch) {
                             return !fixedSizeOf(W, *Launch, SecondPart);
                           }));
}

void SiteFinder::addInputs(const Variable &V, KernelInput Whole,
                           unsigned Depth) {
  constexpr unsigned Deepest = 4;
  constexpr uint64_t LongestArray = 8;
  if (!Named.contains(V.Symbol) || V.has(Variable::Unstable) ||
      V.has(Variable::Reference) || Depth == Deepest)
    return;
  Whole.Repr = V.Repr;
  Whole.IsEnumeration = V.has(Variable::Enumeration);
  if (isNumber(V.Repr) && V.Length == 0)
    return Instance.Inputs.push_back(Whole);
  // The array must have one dimension, or the result would not parse.
  if (isNumber(V.Repr) && V.Length <= LongestArray &&
      W.Source.of(V.Text).count('[') == 1)
    for (const uint64_t Index : seq(V.Length)) {
      KernelInput &Part = Instance.Inputs.emplace_back(Whole);
      Part.Name += formatv("[{0}]", Index);
      Part.Offset += Index * V.Bytes / V.Length;
    }
  const Record *Fields =
      V.Repr == Scalar::Record && V.Length == 0 ? W.P.record(V.Type) : nullptr;
  for (const Variable &Field :
       Fields ? ArrayRef(Fields->Fields) : ArrayRef<Variable>())
    if (Field.has(Variable::Public) && !Field.Name.empty()) {
      KernelInput Part = Whole;
      Part.Name += "." + Field.Name;
      Part.Offset += Field.Offset;
      addInputs(Field, std::move(Part), Depth + 1);
    }
}

KernelSite SiteFinder::run(const LambdaMaker &Maker) && {
  using Form = KernelName::Form;
  Site = {.Called = {F.has(Function::Lambda)   ? Form::Lambda
                     : F.has(Function::Method) ? Form::Functor
                                               : Form::Function,
                     F.Qualifier + F.Name},
          .Where = W.Source.rangeOf(F.NameText),
          .IsOnGpu = runsOnGpu(W, K)};
  readCode();
  readLaunches();
  if (Site.Called.Is != Form::Function || K.RunsOn != CudaDevice)
    return std::move(Site);
  for (const auto [Index, Symbol] : enumerate(F.Parameters)) {
    const Variable *V = W.P.variable(Symbol);
    Instance.ParameterBytes.push_back(V && V->Repr != Scalar::Pointer ? V->Bytes
                                                                      : 0);
    if (V && !V->Name.empty() && !V->has(Variable::Pack))
      addInputs(*V, {.Name = V->Name, .Index = static_cast<unsigned>(Index)},
                0);
  }
  if (Maker.isOnlyCuda(F))
    append_range(Instance.Inputs, Sizes);
  Site.Instances = {std::move(Instance)};
  Site.Body = Maker.wrap(F);
  return std::move(Site);
}

std::vector<KernelSite> findKernelSites(const Workspace &W) {
  const LambdaMaker Maker(W);
  // Instances are joined at once, since there can be thousands.
  std::map<std::pair<Span, StringRef>, KernelSite> Sites;
  for (const Kernel &K : W.Device.all())
    for (const Function *F : {K.Body, K.Work}) {
      if (!F || !F->NameText)
        continue;
      KernelSite Own = SiteFinder(W, K, *F).run(Maker);
      if (const auto [Known, IsNew] =
              Sites.try_emplace({F->NameText, F->Name}, Own);
          !IsNew)
        Known->second.join(Own);
    }
  std::vector<KernelSite> All(1);
  for (const Function &F : W.P.functions())
    if (F.Targets & Cpu && !W.Device.runsInKernel(F.Symbol))
      for (const Node &N : F.Nodes)
        countStruct(W, N, All.front());
  append_range(All, make_second_range(Sites));
  return All;
}

} // namespace kerf
