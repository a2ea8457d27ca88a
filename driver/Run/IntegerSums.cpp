//===- IntegerSums.cpp - Checking each product of bytes alone -------------===//
//
// At the outputs of a deep network, flipped codes hide a small fault of a
// kernel. A product alone has no floats, so nothing hides one there.
//
//===----------------------------------------------------------------------===//

#include "IntegerSums.h"

#include "Comparison.h"
#include "Elements.h"
#include "xlac/Analysis/BlockFactors.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Driver/Pipeline/Products.h"
#include "xlac/Passes/Simplify/Folding.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Format.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/ScopeExit.h"

#include <random>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

static bool multipliesBytes(Operation *op) {
  return isa<DotOp, ConvOp>(op) && getDType(op->getOperand(0)) == DType::U8 &&
         getDType(op->getResult(0)) == DType::I32 &&
         getConstantCost(op->getOperand(1));
}

static bool areAlike(Operation *left, Operation *right) {
  return left->getName() == right->getName() &&
         llvm::equal(left->getOperandTypes(), right->getOperandTypes()) &&
         left->getPropertiesAsAttribute() == right->getPropertiesAsAttribute();
}

/// Factors stay apart from their codes, since they decide the instructions.
static Value copyWeights(CoreBuilder &b, Value weights) {
  std::optional<BlockFactors> blocks = BlockFactors::match(weights);
  if (!blocks)
    return b.constant(evaluateConstant(weights));
  Value codes = b.constant(evaluateConstant(blocks->codes));
  return BlockFactors::build(b, codes,
                             b.constant(evaluateConstant(blocks->factors)));
}

/// A model for the same target that takes the left operand of `product`.
static OwningOpRef<ModuleOp> isolate(Operation *product) {
  Location loc = product->getLoc();
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  (*module)->setAttrs(product->getParentOfType<ModuleOp>()->getAttrs());
  OpBuilder builder = OpBuilder::atBlockEnd(module->getBody());
  auto entry = func::FuncOp::create(
      builder, loc, CoreDialect::entryName,
      builder.getFunctionType(product->getOperand(0).getType(),
                              product->getResultTypes()));
  builder.setInsertionPointToEnd(entry.addEntryBlock());
  CoreBuilder b(builder, loc);
  Value weights = copyWeights(b, product->getOperand(1));
  func::ReturnOp::create(
      builder, loc,
      recreateProduct(b, product, entry.getArgument(0), weights, DType::I32));
  return module;
}

/// Half are the greatest byte, with which a partial sum overflows soonest.
static Tensor drawBytes(ArrayRef<int64_t> shape, std::mt19937_64 &engine) {
  Tensor bytes = Tensor::allocate(DType::U8, shape);
  for (uint8_t &byte : bytes.getMutableElements<uint8_t>())
    byte = std::min<uint64_t>(engine() % 512, UINT8_MAX);
  return bytes;
}

static Error check(Compilation &compilation, Operation *product,
                   const Tensor &input) {
  OwningOpRef<ModuleOp> module = isolate(product);
  llvm::scope_exit release([&] { releaseWeights(*module); });
  Expected<SmallVector<Tensor>> expected =
      createInterpreter(*module)->run(input);
  if (!expected)
    return expected.takeError();
  if (Error error = compilation.runPhases(*module, Phase::Simplify, lastPhase))
    return error;
  auto executable = loadModule(compilation, *module);
  if (!executable)
    return executable.takeError();
  Expected<SmallVector<Tensor>> actual = (*executable)->run(input);
  if (!actual)
    return actual.takeError();

  Comparison result = Comparison::exactly(actual->front(), expected->front());
  if (result.mismatches == 0)
    return Error::success();
  return runError(fmt::format(
      "node '{}': {} of {} integer sums differ from the interpreter's; sum {} "
      "is {}, expected {}",
      getNodeName(product->getLoc()), result.mismatches,
      actual->front().getNumElements(), result.worst,
      formatElement(actual->front(), result.worst),
      formatElement(expected->front(), result.worst)));
}

Expected<int64_t> xlac::checkIntegerSums(Compilation &compilation,
                                         ModuleOp narrowed) {
  SmallVector<Operation *> products;
  narrowed.walk([&](Operation *op) {
    if (multipliesBytes(op) && llvm::none_of(products, [&](Operation *other) {
          return areAlike(op, other);
        }))
      products.push_back(op);
  });
  std::mt19937_64 engine(compilation.getOptions().seed.value_or(0));
  for (Operation *product : products)
    if (Error error =
            check(compilation, product,
                  drawBytes(getShape(product->getOperand(0)), engine)))
      return error;
  return products.size();
}
