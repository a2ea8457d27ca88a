//===- ScalarFunction.cpp - The function of a reduction or sort -----------===//

#include "ScalarFunction.h"

#include "State/State.h"

#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Whether `op` gives its one element under another shape.
static bool onlyReshapes(Operation *op) {
  return isa<core::ReshapeOp, core::BroadcastOp>(op) &&
         getNumElements(op->getResult(0)) == 1;
}

//===----------------------------------------------------------------------===//
// Formulas
//===----------------------------------------------------------------------===//

static std::string describeSplat(core::ConstantOp op) {
  std::optional<Tensor> element = getSplatElement(op.getValue());
  if (!element)
    return "";
  if (isInteger(element->getDType()))
    return llvm::itostr(
        convert(*element, DType::I64).getElements<int64_t>()[0]);
  ArrayRef<char> bytes = element->getBytes();
  return "0x" + llvm::toHex(StringRef(bytes.data(), bytes.size()));
}

static std::string describeKind(Operation *op) {
  return llvm::TypeSwitch<Operation *, std::string>(op)
      .Case<core::UnaryOp, core::BinaryOp>(
          [](auto op) { return stringifyEnum(op.getKind()).str(); })
      .Case([](core::CompareOp op) {
        return stringifyEnum(op.getPredicate()).str();
      })
      .Case([](core::SelectOp) { return "select"; })
      .Case([](core::ConvertOp op) { return getName(getDType(op)).str(); })
      .Case([](core::BitcastOp op) {
        return ("as_" + getName(getDType(op))).str();
      })
      .Case(describeSplat)
      .Default(std::string());
}

/// Each op uses up one of `budget`, which thus limits the depth too.
static LogicalResult appendFormula(std::string &text, Value value, int &budget,
                                   function_ref<std::string(Value)> name) {
  if (std::string leaf = name(value); !leaf.empty()) {
    text += leaf;
    return success();
  }
  Operation *op = value.getDefiningOp();
  if (!op || --budget < 0)
    return failure();
  if (onlyReshapes(op))
    return appendFormula(text, op->getOperand(0), budget, name);
  std::string kind = describeKind(op);
  if (kind.empty())
    return failure();
  text += kind;
  for (OpOperand &operand : op->getOpOperands()) {
    text += operand.getOperandNumber() == 0 ? '(' : ',';
    XLAC_TRY(appendFormula(text, operand.get(), budget, name));
  }
  if (op->getNumOperands() > 0)
    text += ')';
  return success();
}

std::string legalize::describeFormula(Value value,
                                      function_ref<std::string(Value)> name) {
  // Several times what a key of JAX's sort takes.
  int budget = 1000;
  std::string text;
  return succeeded(appendFormula(text, value, budget, name)) ? text : "";
}

//===----------------------------------------------------------------------===//
// ScalarFunction
//===----------------------------------------------------------------------===//

FailureOr<ScalarFunction> ScalarFunction::trace(Node &node, StringRef name,
                                                ArrayRef<DType> types,
                                                ArrayRef<Value> captures) {
  State &state = node.getState();
  Block *block = state.createBlock();
  Values arguments;
  for (DType type : types)
    arguments.push_back(block->addArgument(
        getTensorType(node.getLoc().getContext(), type, {}), node.getLoc()));
  llvm::append_range(arguments, captures);
  OpBuilder::InsertionGuard guard(node.getBuilder());
  node.getBuilder().setInsertionPointToEnd(block);
  size_t outside = state.mark();
  Values results = XLAC_TRY(node.call(node.getAttr(name), arguments));
  state.undo(outside);
  return ScalarFunction(node, name, block, std::move(results));
}

std::optional<unsigned> ScalarFunction::findArgument(Value value) const {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner() != block)
    return std::nullopt;
  return argument.getArgNumber();
}

LogicalResult ScalarFunction::checkResults(ArrayRef<DType> types) const {
  auto fits = [](Value result, DType type) {
    return isTensor(result) && getRank(result) == 0 && getDType(result) == type;
  };
  if (std::ranges::equal(results, types, fits))
    return success();
  return node->refuse(
      "needs its '{0}' to give scalars of {1}", name,
      llvm::join(
          llvm::map_range(types, [](DType type) { return getName(type); }),
          ", "));
}

std::string ScalarFunction::describe() const {
  auto nameArgument = [&](Value value) {
    std::optional<unsigned> number = findArgument(value);
    return number && *number < 26 ? std::string(1, 'a' + *number) : "";
  };
  return llvm::join(llvm::map_to_vector(results,
                                        [&](Value result) {
                                          return describeFormula(result,
                                                                 nameArgument);
                                        }),
                    " ");
}

std::optional<Combiner> ScalarFunction::findCombiner() const {
  std::string formula = describe();
  if (block->getNumArguments() != 2)
    return std::nullopt;
  if (formula == "b")
    return Combiner::Replace;
  StringRef kind = formula;
  if (!kind.consume_back("(a,b)") && !kind.consume_back("(b,a)"))
    return std::nullopt;
  bool isBool = getDType(block->getArgument(0)) == DType::Bool;
  if (kind == "add")
    return Combiner::Sum;
  if (kind == "mul")
    return Combiner::Product;
  if (kind == "min" || (isBool && kind == "and"))
    return Combiner::Min;
  if (kind == "max" || (isBool && kind == "or"))
    return Combiner::Max;
  return std::nullopt;
}

/// The element-wise `op` on tensors of one shape. Null for any other op.
static Value applyOp(Node &node, Operation *op, ArrayRef<Value> x) {
  if (onlyReshapes(op))
    return x[0];
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](core::UnaryOp op) { return node.unary(op.getKind(), x[0]); })
      .Case([&](core::BinaryOp op) {
        return node.binary(op.getKind(), x[0], x[1]);
      })
      .Case([&](core::CompareOp op) {
        return node.compare(op.getPredicate(), x[0], x[1]);
      })
      .Case([&](core::SelectOp) { return node.select(x[0], x[1], x[2]); })
      .Case(
          [&](core::ConvertOp op) { return node.convert(x[0], getDType(op)); })
      .Case(
          [&](core::BitcastOp op) { return node.bitcast(x[0], getDType(op)); })
      .Default(Value());
}

FailureOr<Values> ScalarFunction::apply(ArrayRef<Value> arguments,
                                        ArrayRef<Value> wanted) const {
  // What no argument reaches is copied as it is, and repeated where it is used.
  IRMapping invariants, tensors;
  tensors.map(block->getArguments(), arguments);
  Dims shape = node->getDims(arguments.front());
  auto lookUp = [&](ValueRange values) {
    return llvm::map_to_vector(values, [&](Value value) {
      if (tensors.contains(value))
        return tensors.lookup(value);
      return node->broadcastTo(
          node->reshape(invariants.lookupOrDefault(value), {}), shape);
    });
  };
  auto isScalar = [&](Value value) {
    return getNumElements(value) == 1 && node->isFixed(value);
  };

  for (Operation &op : *block) {
    bool varies = llvm::any_of(
        op.getOperands(), [&](Value value) { return tensors.contains(value); });
    if (op.getNumRegions() == 0 && !varies) {
      node->getBuilder().clone(op, invariants);
      continue;
    }
    Value result;
    if (llvm::all_of(op.getOperands(), isScalar)) {
      Values operands = lookUp(op.getOperands());
      if (auto check = dyn_cast<core::CheckOp>(op)) {
        node->check(operands.front(), check.getMessage());
        continue;
      }
      result = applyOp(*node, &op, operands);
    }
    if (op.getNumRegions() > 0)
      return node->refuse("needs its '{0}' to work element by element, without "
                          "branches and loops; choose with 'where' instead",
                          name);
    if (!result)
      return node->refuse("needs its '{0}' to compute on scalars alone, but "
                          "that has a {1} in '{2}'",
                          name, op.getName().stripDialect(),
                          getNodeName(op.getLoc()));
    tensors.map(op.getResult(0), result);
  }
  return lookUp(wanted);
}
