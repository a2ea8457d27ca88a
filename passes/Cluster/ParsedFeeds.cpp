//===- ParsedFeeds.cpp - The options that start a model after its parsers -===//

#include "ParsedFeeds.h"

#include "PartialShapes.h"
#include "xlac/Dialect/Core/Sizes.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Feeds.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Parsers.h"
#include "xlac/Passes/Graph/Reachability.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

using namespace mlir;
using namespace xlac;
using enum ParsedTensor::OpenSize;

// The ranges are only a start, which the user is told to adjust.
static constexpr int64_t usualBatch = 8, usualSteps = 64, usualValuesInRow = 16,
                         usualSide = 1024, usualChannels = 4,
                         usualSamples = 160'000;

namespace {
/// What a size belongs to, and which of its sizes of one kind it is.
using Owner = std::pair<const void *, int64_t>;

class Suggester {
public:
  explicit Suggester(graph::FuncOp entry);

  void addFeed(Value tensor);
  ParsedFeeds finish() const;

private:
  std::optional<Shape> findShape(Value tensor) const;
  ParsedTensor describe(OpResult output) const;
  ParsedTensor describeStack(OpResult output) const;
  std::string nameSize(Owner owner, const Twine &wanted, int64_t least,
                       int64_t most);
  std::string getFeedSize(unsigned feed, size_t axis);
  std::string getOpenSize(int64_t kind, Owner owner, StringRef feature);

  graph::FuncOp entry;
  core::FeedSizes given;
  /// The first vector of strings among the feeds, and the range of its length.
  std::optional<unsigned> batchFeed;
  int64_t leastBatch = 1, mostBatch = usualBatch;
  /// The name of each size, by what it belongs to and the name it wants.
  std::map<std::pair<Owner, std::string>, std::string> names;
  llvm::StringSet<> takenNames;
  SmallVector<std::string> sizeOptions, feedOptions, meanings;
  bool hasFeature = false;
  /// Enough for the sizes that the model computes from those of the feeds.
  int64_t bound = 0;
};
} // namespace

static RankedTensorType getFeedType(graph::FuncOp entry, unsigned feed) {
  return dyn_cast<RankedTensorType>(
      cast<TypeAttr>(entry.getFeedTypesAttr()[feed]).getValue());
}

Suggester::Suggester(graph::FuncOp entry)
    : entry(entry), given(core::FeedSizes::of(entry)) {
  for (unsigned feed : llvm::seq<unsigned>(entry.getFeedTypesAttr().size())) {
    RankedTensorType type = getFeedType(entry, feed);
    if (!type || type.getRank() != 1 ||
        toDType(type.getElementType()) != DType::String)
      continue;
    batchFeed = feed;
    leastBatch = mostBatch = type.getDimSize(0);
    if (int64_t number = given.lookup(feed, 0); number != core::fixedAxis)
      leastBatch = given.sizes[number].getLeast();
    break;
  }
}

/// What the graph or a feed says of `tensor`, or of a tensor that it copies.
std::optional<Shape> Suggester::findShape(Value tensor) const {
  while (auto output = dyn_cast<OpResult>(tensor)) {
    graph::NodeOp node = getSource(output);
    if (PartialShape stated = getStatedShape(output))
      return stated;
    if (!hasTrait(node, Trait::CopiesInputs) ||
        output.getResultNumber() >= node.getInputs().size())
      return std::nullopt;
    tensor = node.getInputs()[output.getResultNumber()];
  }
  RankedTensorType type =
      getFeedType(entry, cast<BlockArgument>(tensor).getArgNumber());
  return type ? std::optional(Shape(type.getShape())) : std::nullopt;
}

/// The shape that `join` states for the elements of its list.
static PartialShape findElementShape(graph::NodeOp join) {
  if (auto stated = join.getAttrs().getAs<graph::ShapeAttr>("element_shape"))
    return stated.getDims() ? PartialShape(Shape(stated.getDims().asArrayRef()))
                            : std::nullopt;
  graph::NodeOp source =
      join.getInputs().empty() ? nullptr : getSource(join.getInputs().back());
  auto sizes = hasTrait(source, Trait::Constant)
                   ? source.getAttrs().getAs<DenseIntElementsAttr>("value")
                   : nullptr;
  if (!sizes || sizes.getType().getRank() != 1)
    return std::nullopt;
  return llvm::map_to_vector<4>(sizes, std::mem_fn(&APInt::getSExtValue));
}

/// What a loop over the batch has made of each parsed item. Where the graph
/// leaves its shape open, it is taken for that of the parser's output.
ParsedTensor Suggester::describeStack(OpResult output) const {
  graph::NodeOp join = getSource(output);
  ParsedTensor stack = {std::nullopt, {Batch}};
  Culprits parsers(entry->getParentOfType<ModuleOp>(), isParser);
  DenseSet<Operation *> needed = findNeeded(join);
  Shape item;
  for (graph::NodeOp node : entry->getRegion(0).getOps<graph::NodeOp>())
    if (graph::NodeOp parser = parsers.find(node);
        parser && needed.contains(node))
      if (std::vector<ParsedTensor> all = describeParser(parser, false);
          !all.empty())
        item = all.front().shape;
  if (PartialShape stated = findElementShape(join)) {
    if (item.size() != stated->size())
      item.assign(stated->size(), Steps);
    for (auto [size, known] : llvm::zip_equal(item, *stated))
      size = known < 0 ? size : known;
  }
  stack.shape.append(item);
  return stack;
}

/// Null if it is unknown. The Identity that `functionalize` leaves of a Merge
/// states no type, but its readers may.
static TypeAttr findType(OpResult output) {
  while (true) {
    if (auto type =
            describeFeed({getSource(output), output.getResultNumber(), {}}, {})
                .getAs<TypeAttr>("dtype"))
      return type;
    auto reader = output.hasOneUse()
                      ? dyn_cast<graph::NodeOp>(*output.user_begin())
                      : nullptr;
    if (!hasTrait(reader, Trait::Identity) || reader.getOutputs().empty())
      return nullptr;
    output = reader->getOpResult(0);
  }
}

/// What the graph states overrules what the op suggests.
ParsedTensor Suggester::describe(OpResult output) const {
  graph::NodeOp node = getSource(output);
  std::optional<Shape> input = node.getInputs().empty()
                                   ? std::nullopt
                                   : findShape(node.getInputs().front());
  std::vector<ParsedTensor> all = describeParser(node, input != Shape());
  ParsedTensor tensor;
  if (output.getResultNumber() < all.size())
    tensor = all[output.getResultNumber()];
  else if (hasTrait(node, Trait::JoinsList))
    tensor = describeStack(output);
  else
    tensor.shape = {Height, Width, Channels};

  if (TypeAttr type = findType(output))
    tensor.type = toDType(type.getValue());
  if (PartialShape stated = getStatedShape(output)) {
    if (tensor.shape.size() != stated->size())
      tensor.shape.assign(stated->size(), Steps);
    for (auto [size, known] : llvm::zip_equal(tensor.shape, *stated))
      size = known < 0 ? size : known;
  }
  return tensor;
}

std::string Suggester::nameSize(Owner owner, const Twine &wanted, int64_t least,
                                int64_t most) {
  if (least == most)
    return std::to_string(most);
  auto [found, isNew] = names.try_emplace({owner, wanted.str()});
  std::string &name = found->second;
  if (!isNew)
    return name;
  std::string stem = wanted.str();
  std::ranges::replace_if(stem, std::not_fn(llvm::isAlnum), '_');
  if (llvm::isDigit(stem.front()))
    stem.insert(0, "_");
  name = stem;
  for (unsigned suffix = 2; !takenNames.insert(name).second; ++suffix)
    name = stem + std::to_string(suffix);
  sizeOptions.push_back(
      ("--size " + name + "=" + Twine(least) + ".." + Twine(most)).str());
  return name;
}

/// A feed keeps its sizes.
std::string Suggester::getFeedSize(unsigned feed, size_t axis) {
  int64_t number = given.lookup(feed, axis);
  if (number == core::fixedAxis)
    return std::to_string(getFeedType(entry, feed).getDimSize(axis));
  core::SizeAttr size = given.sizes[number];
  StringRef name = size.getName();
  if (name.empty())
    name = axis == 0 ? "batch" : "size";
  return nameSize({&given, number}, name, size.getLeast(), size.getMost());
}

/// The tensors of one `owner` agree in their sizes of one kind.
std::string Suggester::getOpenSize(int64_t kind, Owner owner,
                                   StringRef feature) {
  std::string prefix = feature.empty() ? "" : (feature + "_").str();
  auto add = [&](StringRef word, int64_t least, int64_t most) {
    bound = std::max(bound, most);
    return nameSize(owner, prefix + word, least, most);
  };
  switch (kind) {
  case Batch:
    return batchFeed ? getFeedSize(*batchFeed, 0)
                     : nameSize({}, "batch", leastBatch, mostBatch);
  case Splits:
    return nameSize({}, "splits", leastBatch + 1, mostBatch + 1);
  case Values:
  case StepSplits:
    bound = std::max({bound, mostBatch, usualSteps});
    return nameSize(owner, prefix + (kind == Values ? "values" : "splits"),
                    kind == Values ? 0 : 1,
                    std::max(usualSteps, mostBatch * usualValuesInRow));
  case Height:
    return add("height", 1, usualSide);
  case Width:
    return add("width", 1, usualSide);
  case Channels:
    return add("channels", 1, usualChannels);
  case Samples:
    return add("samples", 1, usualSamples);
  default:
    return add("steps", 0, usualSteps);
  }
}

void Suggester::addFeed(Value tensor) {
  std::string name;
  SmallVector<std::string> words;
  ParsedTensor parsed;
  if (auto argument = dyn_cast<BlockArgument>(tensor)) {
    unsigned feed = argument.getArgNumber();
    name = cast<StringAttr>(entry.getFeedsAttr()[feed]).str();
    RankedTensorType type = getFeedType(entry, feed);
    if (!type)
      words.emplace_back("SHAPE");
    else
      parsed.type = toDType(type.getElementType());
    for (size_t axis : llvm::seq<size_t>(type ? type.getRank() : 0))
      words.push_back(getFeedSize(feed, axis));
  } else {
    name = graph::getCutName(tensor);
    parsed = describe(cast<OpResult>(tensor));
    const void *owner = parsed.feature.empty() ? tensor.getAsOpaquePointer()
                                               : parsed.feature.data();
    // Two axes of one kind, as those of an unknown tensor are, may differ.
    DenseMap<int64_t, unsigned> repeats;
    for (int64_t size : parsed.shape)
      words.push_back(size >= 0 ? std::to_string(size)
                                : getOpenSize(size, {owner, repeats[size]++},
                                              parsed.feature));
  }
  if (parsed.type == DType::String)
    bound = std::max(bound, usualSteps);
  if (words.empty())
    words.emplace_back("scalar");
  words.push_back(parsed.type ? getName(*parsed.type).str() : "TYPE");
  feedOptions.push_back(
      "--feed " + graph::quoteForShell(name + "=" + llvm::join(words, ",")));

  hasFeature |= !parsed.feature.empty();
  std::string meaning =
      "'" + (parsed.feature.empty() ? name : parsed.feature.str()) + "'";
  meanings.push_back(parsed.part.empty()
                         ? meaning
                         : ("the " + parsed.part + " of " + meaning).str());
}

ParsedFeeds Suggester::finish() const {
  SmallVector<std::string> options = sizeOptions;
  options.append(feedOptions);
  if (bound > 0 && !core::SizeBounds::of(entry->getParentOp()).all)
    options.push_back("--bound " + std::to_string(bound));
  return {llvm::join(options, " "),
          hasFeature ? llvm::join(meanings, ", ") : ""};
}

ParsedFeeds xlac::suggestParsedFeeds(graph::FuncOp entry,
                                     ArrayRef<Value> tensors) {
  // The model's own feeds come first, and the tensors of a feature together.
  auto getPlace = [](Value tensor) -> std::pair<StringRef, unsigned> {
    auto output = dyn_cast<OpResult>(tensor);
    if (!output)
      return {"", cast<BlockArgument>(tensor).getArgNumber()};
    std::vector<ParsedTensor> all = describeParser(getSource(output));
    unsigned number = output.getResultNumber();
    return {number < all.size() ? all[number].feature : "",
            UINT16_MAX + number};
  };
  std::multimap<std::pair<StringRef, unsigned>, Value> places;
  for (Value tensor : tensors)
    places.emplace(getPlace(tensor), tensor);
  Suggester suggester(entry);
  for (Value tensor : llvm::make_second_range(places))
    suggester.addFeed(tensor);
  return suggester.finish();
}
