//===- ConstantEvaluator.cpp - Values known at compile time ---------------===//

#include "ConstantEvaluator.h"

#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// The part of a core.if or core.while that one of its results needs.
class Slice {
public:
  explicit Slice(Value result);

  /// What it takes from outside.
  ArrayRef<Value> getInputs() const { return inputs; }

  /// Nothing if it takes too long.
  std::optional<Tensor> evaluate(ArrayRef<Tensor> inputTensors);

private:
  void addDependencies(Value value);
  void copy(ValueRange from, ValueRange to);
  bool isTrue(Value value) { return tensors.at(value).getElements<bool>()[0]; }
  bool run(Operation *op);
  bool run(Block &block);

  /// The work of an op apart from its elements, and all that is allowed: some
  /// hundred thousand iterations of a loop that counts.
  static constexpr int64_t workPerOp = 64;
  int64_t workLeft = int64_t{1} << 26;

  llvm::SetVector<Value> values;
  SmallVector<Value> inputs;
  DenseMap<Value, Tensor> tensors;
};
} // namespace

Slice::Slice(Value result) {
  Operation *root = result.getDefiningOp();
  values.insert(result);
  addDependencies(result);
  for (size_t next = 1; next < values.size(); ++next) {
    Value value = values[next];
    Operation *parent = value.getParentBlock()->getParentOp();
    if (parent && root->isAncestor(parent))
      addDependencies(value);
    else
      inputs.push_back(value);
  }
}

void Slice::addDependencies(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Block *body = argument.getOwner();
    values.insert(body->getParentOp()->getOperand(argument.getArgNumber()));
    values.insert(body->getTerminator()->getOperand(argument.getArgNumber()));
    return;
  }
  Operation *op = value.getDefiningOp();
  unsigned slot = cast<OpResult>(value).getResultNumber();
  if (auto loop = dyn_cast<core::WhileOp>(op)) {
    values.insert(loop.getBody()->getArgument(0));
    values.insert(loop.getBody()->getArgument(slot));
    return;
  }
  values.insert_range(op->getOperands());
  for (Region &region : op->getRegions())
    values.insert(region.front().getTerminator()->getOperand(slot));
}

/// All at once, since the two may overlap.
void Slice::copy(ValueRange from, ValueRange to) {
  SmallVector<std::pair<Value, Tensor>> copies;
  for (auto [source, target] : llvm::zip_equal(from, to))
    if (values.contains(target))
      copies.emplace_back(target, tensors.at(source));
  for (auto &[target, tensor] : copies)
    tensors[target] = std::move(tensor);
}

bool Slice::run(Block &block) {
  return llvm::all_of(block, [&](Operation &op) {
    bool isNeeded = llvm::any_of(
        op.getResults(), [&](Value result) { return values.contains(result); });
    return --workLeft >= 0 && (!isNeeded || run(&op));
  });
}

bool Slice::run(Operation *op) {
  if (isa<core::IfOp>(op)) {
    Block &branch = op->getRegion(isTrue(op->getOperand(0)) ? 0 : 1).front();
    if (!run(branch))
      return false;
    copy(branch.getTerminator()->getOperands(), op->getResults());
    return true;
  }
  if (auto loop = dyn_cast<core::WhileOp>(op)) {
    Block &body = *loop.getBody();
    copy(op->getOperands(), body.getArguments());
    while (isTrue(body.getArgument(0))) {
      workLeft -= workPerOp;
      if (!run(body))
        return false;
      copy(body.getTerminator()->getOperands(), body.getArguments());
    }
    copy(body.getArguments(), op->getResults());
    return true;
  }
  SmallVector<Tensor> operands;
  workLeft -= workPerOp + getByteSize(op->getResult(0));
  for (Value operand : op->getOperands())
    workLeft -= operands.emplace_back(tensors.at(operand)).getByteSize();
  if (workLeft < 0)
    return false;
  tensors[op->getResult(0)] = xlac::evaluate(op, operands);
  return true;
}

std::optional<Tensor> Slice::evaluate(ArrayRef<Tensor> inputTensors) {
  for (auto [input, tensor] : llvm::zip_equal(inputs, inputTensors))
    tensors[input] = tensor;
  if (!run(values.front().getDefiningOp()))
    return std::nullopt;
  return tensors.at(values.front());
}

static SmallVector<Value> findInputs(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return {};
  if (op->getNumRegions() == 0)
    return op->getOperands();
  return llvm::to_vector(Slice(value).getInputs());
}

/// Enters `root` and all that it depends on into `memo`, inputs first.
template <typename T, typename Compute>
static T computeInPostOrder(Value root, llvm::DenseMap<Value, T> &memo,
                            Compute compute) {
  SmallVector<Value> stack = {root};
  while (!stack.empty()) {
    Value value = stack.back();
    if (memo.contains(value)) {
      stack.pop_back();
      continue;
    }
    size_t depth = stack.size();
    SmallVector<Value> inputs = findInputs(value);
    for (Value input : inputs)
      if (!memo.contains(input))
        stack.push_back(input);
    if (stack.size() == depth)
      memo.try_emplace(value, compute(value, inputs));
  }
  return memo.at(root);
}

Value ConstantEvaluator::findSource(Value root) {
  return computeInPostOrder(
      root, sources, [&](Value value, ArrayRef<Value> inputs) {
        if (isa<BlockArgument>(value) ||
            (run == AnyRun && value.getDefiningOp<core::VariableOp>()))
          return value;
        for (Value input : inputs)
          if (Value source = sources.at(input))
            return source;
        return Value();
      });
}

/// The memory that evaluating `value` takes. Weights are read in place.
static int64_t getAllocatedBytes(Value value) {
  auto constant = value.getDefiningOp<core::ConstantOp>();
  if (constant && isa<DenseResourceElementsAttr>(constant.getValue()))
    return 0;
  return getByteSize(value);
}

std::optional<Tensor> ConstantEvaluator::compute(Value value,
                                                 ArrayRef<Value> inputs) {
  SmallVector<Tensor> operands;
  for (Value input : inputs) {
    const std::optional<Tensor> &tensor = tensors.at(input);
    if (!tensor)
      return std::nullopt;
    operands.push_back(*tensor);
  }
  int64_t bytes = getAllocatedBytes(value);
  if (bytes > bytesLeft)
    return std::nullopt;
  bytesLeft -= bytes;

  Operation *op = value.getDefiningOp();
  if (auto variable = dyn_cast<core::VariableOp>(op))
    return toTensor(variable.getInitial());
  if (op->getNumRegions() != 0)
    return Slice(value).evaluate(operands);
  return xlac::evaluate(op, operands);
}

std::optional<Tensor> ConstantEvaluator::evaluate(Value root) {
  if (findSource(root))
    return std::nullopt;
  return computeInPostOrder(root, tensors,
                            [&](Value value, ArrayRef<Value> inputs) {
                              return compute(value, inputs);
                            });
}
