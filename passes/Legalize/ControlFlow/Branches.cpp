//===- Branches.cpp - From a choice of functions to core.if ---------------===//

#include "Regions.h"
#include "Sizes/SizeEvaluator.h"
#include "State/Lists.h"
#include "State/Variants.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
struct Branch {
  Block *block;
  Values results;
  llvm::MapVector<Cell, Value> writes;
  Values yields;
};

/// An integer that the branches give: what their formulas have in common, and a
/// rest that only the run decides. A loop around them thus sees its own step.
struct JointSize {
  explicit JointSize(const Dims &sizes);

  bool hasRest() const { return rest.has_value(); }
  /// With the rest in an element of `tensor`.
  Size get(SizeSpace &space, Value tensor, int64_t offset = 0) const {
    return (common + space.addElement(tensor, offset, *rest)).assume(range);
  }

  Size common;
  std::optional<Interval> rest;
  Interval range;
};

/// Joins what the branches give. Each merge takes one value from every branch
/// and sets `merged`, at once or else in finish().
class Merger {
public:
  Merger(Node &node, MutableArrayRef<Branch> branches)
      : node(node), state(node.getState()), branches(branches) {}

  LogicalResult merge(Values values, Value &merged, const std::string &what);
  /// Builds the core ops.
  LogicalResult finish(Value selector);

private:
  bool areAllEqual(ArrayRef<Value> values);
  void mergeTensors(ArrayRef<Value> values, Value &merged);
  void yieldTensors(ArrayRef<Value> values, Value &merged);
  LogicalResult mergeLists(ArrayRef<Value> values, Value &merged);
  void takeFromOne(Branch &source, Value tensor, Value &merged);
  void mergeOptionals(ArrayRef<Value> values, Value &merged);
  ValueRange choose(Value selector, size_t begin, size_t end);

  Node &node;
  State &state;
  MutableArrayRef<Branch> branches;
  /// The core.if gives the rest of each size that has one, and then the tensor.
  struct JointTensor {
    SmallVector<JointSize, 0> dims, elements;
    Value *target;
  };
  Value getResult(const JointTensor &tensor, ValueRange &results);

  SmallVector<JointTensor> tensors;
  std::deque<std::pair<List, Value *>> lists;

  /// The choices have the branches' own contents, which get the merged leaves.
  struct JointOptional {
    Optional optional;
    std::deque<Value> leaves;
    Value *target = nullptr;
  };
  std::deque<JointOptional> optionals;
};
} // namespace

/// Each branch has its own values, so a term that all of them have refers only
/// to values outside.
JointSize::JointSize(const Dims &sizes) : range(sizes.front().getRange()) {
  for (Size size : sizes)
    range = joinRanges(range, size.getRange());
  if (llvm::all_equal(sizes)) {
    common = withRange(sizes.front(), range);
    return;
  }
  if (llvm::none_of(sizes, std::mem_fn(&Size::isFixed))) {
    Formula::Terms terms = sizes.front().getFormula()->terms;
    std::erase_if(terms, [&](const auto &term) {
      return llvm::any_of(sizes, [&](Size size) {
        return llvm::count(size.getFormula()->terms, term) == 0;
      });
    });
    common = sizes.front().getFormula()->space->getSum(std::move(terms));
  }
  for (Size size : sizes) {
    Interval own = (size - common).getRange();
    rest = joinRanges(rest.value_or(own), own);
  }
}

/// Joins the entries at each position of `lists`, which have one length.
static SmallVector<JointSize, 0> joinSizes(ArrayRef<Dims> lists) {
  SmallVector<JointSize, 0> joint;
  for (size_t position : llvm::seq(lists.front().size()))
    joint.emplace_back(llvm::map_to_vector(
        lists, [&](const Dims &list) { return list[position]; }));
  return joint;
}

bool Merger::areAllEqual(ArrayRef<Value> values) {
  return llvm::all_of(values, [&](Value value) {
    return areEqual(node, values.front(), value);
  });
}

void Merger::yieldTensors(ArrayRef<Value> values, Value &merged) {
  JointTensor &joint = tensors.emplace_back();
  joint.target = &merged;
  SmallVector<Dims> shapes = llvm::map_to_vector(
      values, [&](Value tensor) { return node.getDims(tensor); });
  joint.dims = joinSizes(shapes);
  Shape bounds;
  for (const JointSize &size : joint.dims)
    bounds.push_back(size.range.most);

  for (auto [branch, tensor, dims] :
       llvm::zip_equal(branches, values, shapes)) {
    OpBuilder::InsertionGuard guard(node.getBuilder());
    node.getBuilder().setInsertionPointToEnd(branch.block);
    for (auto [size, own] : llvm::zip_equal(joint.dims, dims))
      if (size.hasRest())
        branch.yields.push_back(node.materialize(own - size.common));
    branch.yields.push_back(fitToRegion(node, tensor, bounds));
  }

  Value first = values.front();
  if (llvm::all_equal(shapes) && node.isFixed(first) &&
      SizeEvaluator::isSmall(first) &&
      llvm::is_contained({DType::I32, DType::I64}, getDType(first)))
    joint.elements = joinSizes(llvm::map_to_vector(
        values, [&](Value tensor) { return node.evaluateSizes(tensor); }));
}

void Merger::mergeTensors(ArrayRef<Value> values, Value &merged) {
  if (llvm::all_equal(values)) {
    merged = values.front();
    return;
  }
  std::optional<Tensor> known;
  if (areAllEqual(values))
    known = node.getLegalizer().evaluate(values.front());
  if (known)
    merged = node.constant(*known);
  else
    yieldTensors(values, merged);
}

LogicalResult Merger::mergeLists(ArrayRef<Value> values, Value &merged) {
  List &joint =
      lists.emplace_back(*state.getIf<List>(values.front()), &merged).first;
  bool areAllSet = llvm::all_of(values, [&](Value value) {
    return !!state.getIf<List>(value)->elements;
  });
  Dims capacities, limits;
  std::optional<ItemShape> shape;
  for (auto [branch, value] : llvm::zip_equal(branches, values)) {
    const List &list = *state.getIf<List>(value);
    capacities.push_back(list.capacity);
    limits.push_back(list.maxLength.value_or(-1));
    joint.maxDemand = maximum(joint.maxDemand, list.maxDemand);
    joint.loopDepth = std::min(joint.loopDepth, list.loopDepth);
    joint.isShapeStated &= list.isShapeStated;
    if (list.statedShape != joint.statedShape)
      joint.statedShape.reset();
    joint.common.join(list.common);
    if (!list.elements)
      continue;
    ItemShape own =
        areAllSet ? list.shape : getShapeOutside(list.shape, branch.block);
    shape = joinShapes(shape.value_or(own), own);
  }
  JointSize capacity(capacities), limit(limits);
  joint.capacity = capacity.hasRest() ? capacity.range.most : capacity.common;
  joint.maxLength.reset();
  if (!limit.hasRest() && limit.common != -1)
    joint.maxLength = limit.common;
  joint.shape = shape.value_or(ItemShape());

  Values elements, extents, lengths, demands;
  for (auto [branch, value] : llvm::zip_equal(branches, values)) {
    OpBuilder::InsertionGuard guard(node.getBuilder());
    node.getBuilder().setInsertionPointToEnd(branch.block);
    List list = *state.getIf<List>(value);
    XLAC_TRY(setCapacity(node, list, joint.capacity));
    if (shape)
      XLAC_TRY(setItemShape(node, list, *shape));
    elements.push_back(list.elements);
    extents.push_back(list.extents);
    lengths.push_back(list.length);
    demands.push_back(list.demand);
  }
  mergeTensors(elements, joint.elements);
  mergeTensors(extents, joint.extents);
  mergeTensors(lengths, joint.length);
  mergeTensors(demands, joint.demand);
  return success();
}

/// Merges `tensor` from `source` with zeros from the other branches. Nothing
/// reads those, so what `source` has shown of the sizes may stay.
void Merger::takeFromOne(Branch &source, Value tensor, Value &merged) {
  Dims dims = node.getDims(tensor);
  for (Size &size : dims)
    if (isDefinedIn(size, source.block))
      size = size.getRange().least;
  Values values;
  for (Branch &branch : branches) {
    OpBuilder::InsertionGuard guard(node.getBuilder());
    node.getBuilder().setInsertionPointToEnd(branch.block);
    values.push_back(
        &branch == &source ? tensor : node.splat(getDType(tensor), dims, 0));
  }
  yieldTensors(values, merged);
}

void Merger::mergeOptionals(ArrayRef<Value> values, Value &merged) {
  JointOptional &joint = optionals.emplace_back();
  joint.target = &merged;
  for (auto [number, branch, value] : llvm::enumerate(branches, values)) {
    for (Optional::Choice choice : state.getIf<Optional>(value)->choices) {
      choice.branch = number;
      joint.optional.choices.push_back(choice);
      takeFromOne(branch, choice.isPresent, joint.leaves.emplace_back());
      // Nothing reads a content that is not present, so a size stays known.
      for (Value leaf : getLeaves(node, choice.components)) {
        if (std::optional<Dims> known = tryEvaluateSmall(node, leaf))
          joint.leaves.push_back(createSmall(node, leaf, *known));
        else
          takeFromOne(branch, leaf, joint.leaves.emplace_back());
      }
    }
  }
}

LogicalResult Merger::merge(Values values, Value &merged,
                            const std::string &what) {
  if (!isTensor(values.front()) && areAllEqual(values)) {
    merged = values.front();
    return success();
  }
  if (llvm::all_of(values,
                   [&](Value value) { return state.getIf<Optional>(value); })) {
    mergeOptionals(values, merged);
    return success();
  }
  for (auto [branch, value] : llvm::zip_equal(branches, values)) {
    const auto *handle = state.getIf<Handle>(value);
    Value written = handle && handle->kind == Handle::Reference
                        ? branch.writes.lookup(handle->cell)
                        : Value();
    value =
        written ? written : XLAC_TRY(state.dereference(node.getLoc(), value));
  }

  Value first = values.front();
  for (Value value : llvm::drop_begin(values)) {
    const auto *list = state.getIf<List>(first),
               *other = state.getIf<List>(value);
    if (list && other ? !mayBeOneList(*list, *other)
                      : !mayBeOneTensor(first, value))
      return node.refuse("gives {0} or {1} as {2}, but needs one type and "
                         "rank; fix the condition with --const",
                         state.describe(first), state.describe(value), what);
    // A list in which nothing has been set says nothing of the rank.
    if (list && !list->elements)
      first = value;
  }
  if (!isTensor(first))
    return mergeLists(values, merged);
  mergeTensors(values, merged);
  return success();
}

/// Halves the range of branches at each level, so that nesting stays shallow.
ValueRange Merger::choose(Value selector, size_t begin, size_t end) {
  size_t middle = (begin + end) / 2;
  auto buildSide = [&](size_t from, size_t to) {
    if (to - from == 1)
      return std::pair(branches[from].block, branches[from].yields);
    OpBuilder::InsertionGuard guard(node.getBuilder());
    Block *block = state.createBlock();
    node.getBuilder().setInsertionPointToEnd(block);
    return std::pair(block, Values(choose(selector, from, to)));
  };
  auto [thenBlock, onTrue] = buildSide(begin, middle);
  auto [elseBlock, onFalse] = buildSide(middle, end);
  Value condition =
      getDType(selector) == DType::Bool
          ? selector
          : node.compare(Predicate::Lt, selector,
                         node.integerSplat(DType::U32, {}, middle));
  auto op = core::IfOp::create(node.getBuilder(), node.getLoc(),
                               TypeRange(ValueRange(onTrue)), condition);
  fillRegion(node, op.getThenRegion(), thenBlock, onTrue);
  fillRegion(node, op.getElseRegion(), elseBlock, onFalse);
  return op.getResults();
}

/// Takes the results for `tensor` off the front of `results`.
Value Merger::getResult(const JointTensor &tensor, ValueRange &results) {
  auto take = [&] { return std::exchange(results, results.drop_front())[0]; };
  SizeSpace &space = state.sizes.getSpace();
  Dims dims;
  for (const JointSize &size : tensor.dims)
    dims.push_back(size.hasRest() ? size.get(space, take()) : size.common);
  Value result = take();
  if (ArrayRef<int64_t>(dims.getBounds()) != getShape(result))
    return node.resize(result, dims);
  state.sizes.setDims(result, dims);
  if (tensor.elements.empty())
    return result;

  Dims elements;
  for (const JointSize &size : tensor.elements)
    elements.push_back(size.common);
  Value rests = node.sub(result, createSmall(node, result, elements));
  for (auto [offset, size] : llvm::enumerate(tensor.elements)) {
    // The range of a formula does not hold for an element that has wrapped.
    if (size.hasRest())
      elements[offset] = fitsType(*size.rest, getDType(result))
                             ? size.get(space, rests, offset)
                             : space.addElement(result, offset, anyInteger);
  }
  state.sizes.setElements(result, elements);
  return result;
}

LogicalResult Merger::finish(Value selector) {
  ValueRange results = choose(selector, 0, branches.size());
  for (const JointTensor &tensor : tensors)
    *tensor.target = getResult(tensor, results);
  for (auto &[list, target] : lists)
    *target = state.wrap(list);
  for (auto &[optional, leaves, target] : optionals) {
    *target = replaceLeaves(node, state.wrap(optional),
                            Values(leaves.begin(), leaves.end()));
    XLAC_TRY(checkLeaves(node, *target));
  }
  return success();
}

FailureOr<Values> legalize::buildBranches(Node &node, Value selector,
                                          ArrayRef<Attribute> functions,
                                          ArrayRef<Value> arguments) {
  State &state = node.getState();
  SmallVector<Branch, 2> branches;
  llvm::SetVector<Cell> written;
  for (Attribute function : functions) {
    OpBuilder::InsertionGuard guard(node.getBuilder());
    Block *block = state.createBlock();
    node.getBuilder().setInsertionPointToEnd(block);
    llvm::SaveAndRestore<std::optional<unsigned>> number(state.branch,
                                                         branches.size());
    size_t mark = state.mark();
    Values results = XLAC_TRY(node.call(function, arguments));
    XLAC_TRY(node.checkStatedTypes("Tout", results));
    branches.push_back({block, results, state.undo(mark), {}});
    written.insert_range(llvm::make_first_range(branches.back().writes));
    if (results.size() != branches.front().results.size())
      return node.refuse("has branches with {0} and {1} results",
                         branches.front().results.size(), results.size());
  }

  Merger merger(node, branches);
  Values results(branches.front().results.size()), contents(written.size());
  // A result that nothing uses need not even have one rank.
  for (auto [output, merged] : llvm::zip(node.getOp().getOutputs(), results)) {
    size_t index = cast<OpResult>(output).getResultNumber();
    auto getResult = [&](const Branch &branch) {
      return branch.results[index];
    };
    if (!output.use_empty())
      XLAC_TRY(merger.merge(llvm::map_to_vector(branches, getResult), merged,
                            "result " + std::to_string(index)));
  }
  // A cell that some branch leaves without a value has none afterwards.
  for (auto [cell, merged] : llvm::zip_equal(written, contents)) {
    Values values;
    for (const Branch &branch : branches)
      values.push_back(branch.writes.contains(cell) ? branch.writes.lookup(cell)
                                                    : state.read(cell));
    if (!llvm::is_contained(values, Value()))
      XLAC_TRY(merger.merge(
          values, merged, "the value of '" + state.getName(cell).str() + "'"));
  }
  XLAC_TRY(merger.finish(selector));
  for (auto [cell, content] : llvm::zip_equal(written, contents))
    state.write(cell, content);
  return results;
}
