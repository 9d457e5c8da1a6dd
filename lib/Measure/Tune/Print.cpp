#include "lib/Measure/Tune/Print.h"
#include "lib/Measure/Tune/Ranking.h"
#include "lib/Report/Printable.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;

namespace kerf::tune {

static std::string labelOf(const Record &R, size_t Index) {
  return printable(Combination(R.What, Index).label());
}

static std::vector<std::string> labelsOf(const Record &R) {
  std::vector<std::string> Labels;
  for (size_t Index = 0; Index < R.Results.size(); ++Index)
    Labels.push_back(labelOf(R, Index));
  return Labels;
}

static size_t widest(ArrayRef<std::string> Labels) {
  return std::ranges::max(Labels, {}, &std::string::size).size();
}

static std::string medianOf(const Record &R, const Figure &Measured) {
  const bool IsWallTime = R.What.Metric.empty();
  const bool IsShort = IsWallTime && Measured.Median < 1;
  std::string Text;
  raw_string_ostream(Text) << format(IsWallTime ? "%.4g" : "%.6g",
                                     Measured.Median * (IsShort ? 1000 : 1));
  return Text + (IsShort ? " ms" : IsWallTime ? " s" : "");
}

static std::string spreadOf(const Figure &Measured) {
  if (Measured.Median == 0)
    return "-";
  return formatv("{0:P1}",
                 (Measured.High - Measured.Low) / std::abs(Measured.Median));
}

static std::string ratioOf(const Figure &Measured) {
  return Measured.Ratio ? formatv("{0:F2}x", *Measured.Ratio).str() : "-";
}

static std::string failureOf(const Result &Failed) {
  std::string Words = nameOf(Failed.State).str();
  std::ranges::replace(Words, '-', ' ');
  return Words;
}

static std::string verdictOf(const Record &R, const Ranking &Ranked) {
  if (Ranked.HasWinner)
    return "best: " + labelOf(R, Ranked.Leader);
  return "no winner: the difference between " + labelOf(R, 0) + " and " +
         labelOf(R, Ranked.Leader ? Ranked.Leader : Ranked.Tied.front()) +
         " is within the noise";
}

void printTable(raw_ostream &OS, const Record &R) {
  const Ranking Ranked = rankResults(R);
  const std::vector<std::string> Labels = labelsOf(R);
  const StringRef Heading = "combination";
  const size_t Width = std::max(widest(Labels), Heading.size());
  constexpr const char *Figures = "  {0,11}  {1,7}  {2,7}";
  OS << left_justify(Heading, Width)
     << formatv(Figures, "median", "spread", "ratio") << '\n';
  for (const auto [Index, Label, Measured, Of] :
       enumerate(Labels, Ranked.Estimates, R.Results)) {
    OS << left_justify(Label, Width);
    if (Measured)
      OS << formatv(Figures, medianOf(R, *Measured), spreadOf(*Measured),
                    ratioOf(*Measured));
    else
      OS << "  " << failureOf(Of) << ": " << printable(Of.Detail);
    if (Index == 0)
      OS << "  reference";
    else if (Ranked.HasWinner && is_contained(Ranked.Tied, Index))
      OS << "  tied with the best";
    OS << '\n';
  }
  OS << verdictOf(R, Ranked) << '\n';
}

static std::string escaped(StringRef Text) {
  std::string Result;
  raw_string_ostream OS(Result);
  printHTMLEscaped(Text, OS);
  return Result;
}

void printPlot(raw_ostream &OS, const Record &R) {
  constexpr unsigned Character = 8;
  constexpr unsigned Row = 26;
  constexpr unsigned Margin = 16;
  constexpr unsigned Top = 64;
  constexpr unsigned Bars = 400;
  constexpr unsigned Captions = 190;
  const Ranking Ranked = rankResults(R);
  const std::vector<std::string> Labels = labelsOf(R);
  const std::string Verdict = verdictOf(R, Ranked);
  const std::string Legend =
      formatv("median {0} of {1} runs; {2} is better",
              R.What.Metric.empty() ? "wall time" : "metric", R.How.Repeats,
              R.What.Maximize ? "higher" : "lower");

  // The scale always holds 0, so that lengths compare.
  double Least = 0;
  double Most = 0;
  for (const std::optional<Figure> &Measured : Ranked.Estimates)
    if (Measured) {
      Least = std::min(Least, Measured->Low);
      Most = std::max(Most, Measured->High);
    }
  const size_t Left = 2 * Margin + Character * widest(Labels);
  const auto X = [&](double Value) {
    return Left + (Most > Least ? Bars * (Value - Least) / (Most - Least) : 0);
  };
  const auto Text = [&](double At, size_t Y, StringRef Words,
                        StringRef Style = "") {
    OS << formatv("<text x=\"{0:F1}\" y=\"{1}\"{2}>{3}</text>\n", At, Y, Style,
                  escaped(Words));
  };

  OS << formatv(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" "
      "height=\"{1}\" font-family=\"monospace\" font-size=\"13\">\n"
      "<title>{2}</title>\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
      std::max(Left + Bars + Captions, 2 * Margin + Character * Verdict.size()),
      Top + Row * Labels.size() + Margin / 2, escaped(Verdict));
  Text(Margin, Row, Verdict, " font-weight=\"bold\"");
  Text(Margin, Row + 18, Legend, " fill=\"#555\"");
  for (const auto [Index, Label, Measured, Of] :
       enumerate(Labels, Ranked.Estimates, R.Results)) {
    const size_t Middle = Top + Row * Index + 8;
    const size_t Baseline = Middle + 4;
    Text(Margin, Baseline, Label);
    if (!Measured) {
      Text(Left, Baseline, failureOf(Of), " fill=\"#b3261e\"");
      continue;
    }
    const bool Wins = Ranked.HasWinner && Index == Ranked.Leader;
    constexpr const char *Line = "<path d=\"M{0:F1} {1}H{2:F1}\" "
                                 "stroke=\"{3}\" stroke-width=\"{4}\"/>\n";
    OS << formatv(Line, X(0), Middle, X(Measured->Median),
                  Wins ? "#2a7ab9" : "#b4bcc4", 18)
       << formatv(Line, X(Measured->Low), Middle, X(Measured->High), "black",
                  2);
    Text(X(std::max(Measured->High, 0.0)) + Character, Baseline,
         medianOf(R, *Measured) + ", " + ratioOf(*Measured));
  }
  OS << "</svg>\n";
}

} // namespace kerf::tune
