//===- TestIndex.cpp - Tests IndexSpace -----------------------------------===//
//
// Prints how some indices simplify. Then builds random ones, and compares them
// with plain arithmetic for every value of their variables.
//
//===----------------------------------------------------------------------===//

#include "xlac/Analysis/Index.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <random>

using namespace xlac;
using llvm::divideFloorSigned;
using llvm::formatv;

static std::string toString(const IndexSpace &space, const Index &index) {
  SmallVector<std::string> parts;
  for (auto [number, factor] : index.getTerms()) {
    const IndexSpace::Atom &atom = space.getAtom(number);
    std::string text = "lane";
    if (atom.kind == IndexSpace::Atom::Variable)
      text = formatv("v{0}", number);
    else if (atom.kind != IndexSpace::Atom::Lane)
      text = formatv("({0}) {1} {2}", toString(space, atom.dividend),
                     atom.kind == IndexSpace::Atom::Quotient ? '/' : '%',
                     atom.divisor);
    parts.push_back(factor == 1 ? text
                                : formatv("{0} * {1}", factor, text).str());
  }
  if (index.getConstant() != 0 || parts.empty())
    parts.push_back(std::to_string(index.getConstant()));
  return llvm::join(parts, " + ");
}

static void printSimplifications() {
  IndexSpace space;
  Index i = space.addVariable({0, 9}), j = space.addVariable({0, 63}),
        k = space.addVariable({-3, 3}), lane = space.getLanes(8);
  auto print = [&](StringRef name, const Index &index) {
    Interval range = space.getRange(index);
    llvm::outs() << formatv("{0}: {1} in [{2}, {3}]\n", name,
                            toString(space, index), range.least, range.most);
  };
  print("(64 i + j) / 64", space.divide(i * 64 + j, 64));
  print("(64 i + j) % 64", space.modulo(i * 64 + j, 64));
  print("(64 i + j) / 128", space.divide(i * 64 + j, 128));
  print("(64 i + j) % 128", space.modulo(i * 64 + j, 128));
  print("(j / 4) / 2", space.divide(space.divide(j, 4), 2));
  print("(j + 64) / 64", space.divide(j + 64, 64));
  print("k / 2", space.divide(k, 2));
  print("9 - 2 i", 9 - i * 2);
  print("j - j", j - j);
  print("5 (j / 5) + j % 5",
        space.recombine(space.divide(j, 5) * 5 + space.modulo(j, 5)));
  print("j through [4, 1, 2, 8]",
        space.linearize(space.delinearize(j, {4, 1, 2, 8}), {4, 1, 2, 8}));
  print("(8 j + lane) / 16", space.divide(j * 8 + lane, 16));
  print("(8 j + lane) % 16", space.modulo(j * 8 + lane, 16));
}

namespace {
/// An index, and the value that it must have at each point.
struct Sample {
  Index index;
  std::vector<int64_t> values;
};

/// Two variables and the lanes of a vector. A point is one value of each; the
/// points are numbered with the lane as the lowest digit.
class Trial {
public:
  explicit Trial(unsigned seed);

  /// Derives an index from earlier ones, and tells whether it is right.
  bool addSample();

private:
  int64_t draw(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random() % (most - least + 1));
  }
  Sample derive();
  int64_t evaluate(const Index &index, int64_t point) const;
  StringRef findFault(const Sample &sample, int64_t point) const;

  std::mt19937 random;
  IndexSpace space;
  int64_t width, points;
  /// The first three are atoms 0 to 2: the lanes and the variables.
  std::vector<Sample> samples;
};
} // namespace

Trial::Trial(unsigned seed) : random(seed), width(draw(2, 4)) {
  SmallVector<Interval> ranges = {Interval::below(width)};
  samples.push_back({space.getLanes(width), {}});
  points = width;
  for (int variable = 0; variable < 2; ++variable) {
    int64_t least = draw(0, 1) ? 0 : draw(-5, 5), count = draw(2, 8);
    ranges.push_back({least, least + count - 1});
    samples.push_back({space.addVariable(ranges.back()), {}});
    points *= count;
  }
  for (int64_t digits : llvm::seq(points)) {
    for (auto [sample, range] : llvm::zip_equal(samples, ranges)) {
      int64_t count = range.most - range.least + 1;
      sample.values.push_back(range.least + digits % count);
      digits /= count;
    }
  }
}

Sample Trial::derive() {
  const Sample &x = samples[draw(0, std::ssize(samples) - 1)];
  const Sample &y = samples[draw(0, std::ssize(samples) - 1)];
  int64_t factor = draw(-4, 8), constant = draw(-6, 6), divisor = draw(1, 12);
  auto make = [&](Index index, function_ref<int64_t(int64_t, int64_t)> rule) {
    Sample sample = {std::move(index), {}};
    for (auto [a, b] : llvm::zip_equal(x.values, y.values))
      sample.values.push_back(rule(a, b));
    return sample;
  };

  switch (draw(0, 4)) {
  case 0:
    return make(space.divide(x.index, divisor), [&](int64_t a, int64_t) {
      return divideFloorSigned(a, divisor);
    });
  case 1:
    return make(space.modulo(x.index, divisor),
                [&](int64_t a, int64_t) { return llvm::mod(a, divisor); });
  case 2: {
    // Swaps the last two dimensions of [5, rows, columns], as a transpose does.
    int64_t rows = draw(1, 4), columns = draw(1, 4), size = rows * columns;
    Coordinates at = space.delinearize(x.index, {5, rows, columns});
    return make(space.linearize({at[0], at[2], at[1]}, {5, columns, rows}),
                [&](int64_t a, int64_t) {
                  int64_t inner = llvm::mod(a, size);
                  return a - inner + inner % columns * rows + inner / columns;
                });
  }
  default:
    return make(
        space.recombine(x.index * factor + y.index + constant),
        [&](int64_t a, int64_t b) { return a * factor + b + constant; });
  }
}

int64_t Trial::evaluate(const Index &index, int64_t point) const {
  int64_t sum = index.getConstant();
  for (auto [number, factor] : index.getTerms()) {
    const IndexSpace::Atom &atom = space.getAtom(number);
    if (atom.kind == IndexSpace::Atom::Quotient)
      sum += factor *
             divideFloorSigned(evaluate(atom.dividend, point), atom.divisor);
    else if (atom.kind == IndexSpace::Atom::Remainder)
      sum += factor * llvm::mod(evaluate(atom.dividend, point), atom.divisor);
    else
      sum += factor * samples[number].values[point];
  }
  return sum;
}

/// Names what is wrong with `sample` at `point`. Empty if nothing is.
StringRef Trial::findFault(const Sample &sample, int64_t point) const {
  int64_t value = sample.values[point], lane = point % width;
  int64_t firstLane = sample.values[point - lane];
  if (evaluate(sample.index, point) != value)
    return "value";
  if (!space.getRange(sample.index).contains({value, value}))
    return "range";
  if (space.getWidth(sample.index) == 1 && value != firstLane)
    return "width";
  Index uniform = space.getUniformPart(sample.index);
  if (evaluate(uniform, point) != evaluate(uniform, point - lane))
    return "uniform part";
  if (std::optional<int64_t> stride = space.getLaneStride(sample.index);
      stride && value != evaluate(uniform, point) + lane * *stride)
    return "lane stride";
  return "";
}

bool Trial::addSample() {
  samples.push_back(derive());
  for (int64_t point : llvm::seq(points)) {
    if (StringRef fault = findFault(samples.back(), point); !fault.empty()) {
      llvm::errs() << formatv("{0} has the wrong {1} at point {2}\n",
                              toString(space, samples.back().index), fault,
                              point);
      return false;
    }
  }
  return true;
}

int main() {
  printSimplifications();
  constexpr unsigned trials = 3000, samplesPerTrial = 12;
  for (unsigned seed : llvm::seq(trials)) {
    Trial trial(seed);
    for (unsigned count = 0; count < samplesPerTrial; ++count) {
      if (!trial.addSample()) {
        llvm::errs() << "in the trial with seed " << seed << "\n";
        return 1;
      }
    }
  }
  llvm::outs() << trials * samplesPerTrial
               << " random indices agree with brute force\n";
  return 0;
}
