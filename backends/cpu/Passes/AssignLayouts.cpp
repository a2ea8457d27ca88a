//===- AssignLayouts.cpp - Packs the operands of contractions -------------===//

#include "Layouts.h"
#include "Operands.h"
#include "PanelLayout.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Analysis/Limits.h"
#include "xlac/Analysis/Widening.h"
#include "xlac/Backends/Common/Repacking.h"
#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Backends/Cpu/Target.h"
#include "xlac/Backends/Cpu/TileModel.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Support/Constants.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "assign-layouts"

namespace xlac::cpu {
#define GEN_PASS_DEF_ASSIGNLAYOUTS
#include "xlac/Backends/Cpu/Passes.h.inc"
} // namespace xlac::cpu

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// Shows the product that reads `use` where the depth of `original` ends.
static void repeatDepthMask(OpOperand &use, Value original) {
  int64_t axis = getRank(original) - 2;
  for (const Limit &limit : findLimits(original, Combiner::Sum)) {
    if (limit != Limit::along(getShape(original), axis, limit.size))
      continue;
    OpBuilder builder(use.getOwner());
    CoreBuilder b(builder, use.getOwner()->getLoc());
    use.set(b.mask(use.get(), axis, limit.size,
                   b.splat(getDType(original), {}, 0)));
  }
}

/// Builds the end of `path` again, with `unpacked` in place of its weights.
static Value widenLike(CoreBuilder &b, const WeightsPath &path,
                       Value unpacked) {
  for (OpOperand *step : path.steps) {
    Operation *op = step->getOwner();
    if (!isElementwise(op))
      continue;
    auto getOperand = [&](OpOperand &use) {
      return &use == step ? unpacked : b.reshape(use.get(), getShape(unpacked));
    };
    unpacked =
        recreate(b, op, llvm::map_to_vector(op->getOpOperands(), getOperand));
  }
  return unpacked;
}

/// The way to `rhs` from a tensor whose elements it has in order.
static WeightsPath findSource(Value rhs) {
  std::optional<WeightsPath> path = WeightsPath::to(rhs);
  return path && path->isInOrder() ? *path : WeightsPath{skipReshapes(rhs), {}};
}

namespace {
/// The right operand of products of `shape`, and the layout that suits them.
struct Reader {
  OpOperand *use;
  WeightsPath source;
  ContractionShape shape;
  PanelLayout layout;
};

class Packer {
public:
  explicit Packer(func::FuncOp function)
      : function(function), target(getTargetOf(function)), fitter(target),
        holders(function), choices(function, "panels") {}

  void addProduct(Operation *op);
  void run();

private:
  Value pack(ConstantOp weights, const PanelLayout &layout,
             function_ref<Value(CoreBuilder &)> getMatrix);
  void packWeights(ConstantOp weights, ArrayRef<Reader> readers);
  void followEarlierChoice(ConstantOp weights);
  void packAtRunTime(const Reader &reader);

  func::FuncOp function;
  TargetAttr target;
  OperandFitter fitter;
  BlobHolders holders;
  LayoutChoices choices;
  llvm::MapVector<ConstantOp, SmallVector<Reader, 1>> readersOf;
  /// Those for which no constant is packed.
  SmallVector<Reader> others;
};

struct AssignLayouts : cpu::impl::AssignLayoutsBase<AssignLayouts> {
  void runOnOperation() override;
};
} // namespace

void Packer::addProduct(Operation *op) {
  OpOperand *use = &op->getOpOperand(1);
  auto conv = dyn_cast<ConvOp>(op);
  auto filter = use->get().getDefiningOp<FromWinogradOp>();
  if (filter)
    use = &filter.getInputMutable();
  else if (OpBuilder builder(op); conv)
    makePaddingExplicit(builder, conv);

  Value rhs = use->get();
  auto mask = rhs.getDefiningOp<MaskOp>();
  std::optional<WeightsPath> path =
      WeightsPath::to(mask ? mask.getInput() : rhs);
  WeightsPath source = findSource(rhs);
  auto weights = source.stored.getDefiningOp<ConstantOp>();
  if ((path && path->stored.getDefiningOp<UnpackOp>()) ||
      (weights && isGenerator(weights)))
    return;

  int64_t interleave = weights ? fitter.fit(op, weights) : 1;
  ContractionShape shape =
      filter ? WinogradShape(conv, getShape(rhs).drop_back(2)).products
             : ContractionShape::of(op);
  PanelLayout layout = {Shape(getShape(rhs)),
                        conv && !filter ? 0 : getRank(rhs) - 2, shape.groups,
                        chooseTileColumns(shape, target), interleave};
  LDBG() << op->getLoc() << " suits panels of " << layout.width << " columns";
  if (weights)
    readersOf[weights].push_back({use, source, shape, layout});
  else
    others.push_back({use, source, shape, layout});
}

/// The constant that holds the panels of what `getMatrix` makes of `weights`.
Value Packer::pack(ConstantOp weights, const PanelLayout &layout,
                   function_ref<Value(CoreBuilder &)> getMatrix) {
  OpBuilder builder(weights);
  Value packed = CoreBuilder(builder, weights.getLoc())
                     .constant(evaluateOn(weights, [&](CoreBuilder &b) {
                       return layout.pack(b, getMatrix(b));
                     }));
  holders.add(packed.getDefiningOp<ConstantOp>());
  return packed;
}

/// The product with the most rows chooses the layout, since the others wait for
/// memory in any layout.
void Packer::packWeights(ConstantOp weights, ArrayRef<Reader> readers) {
  PanelLayout layout =
      llvm::max_element(readers, [](const Reader &lhs, const Reader &rhs) {
        return lhs.shape.rows < rhs.shape.rows;
      })->layout;
  bool isLarge = getNumElements(weights.getResult()) >= minWeightElements;
  if (isLarge)
    layout = PanelLayout::fromNumbers(
        choices.choose(toTensor(weights.getValue()), layout.toNumbers()));
  Value packed = pack(weights, layout, [&](CoreBuilder &) { return weights; });

  SmallVector<Reader> rest;
  for (const Reader &reader : readers) {
    if (!layout.servesAs(reader.layout)) {
      rest.push_back(reader);
      continue;
    }
    OpBuilder builder(reader.use->getOwner());
    CoreBuilder b(builder, reader.use->getOwner()->getLoc());
    reader.use->set(widenLike(b, reader.source, layout.unpack(b, packed)));
  }
  if (!isLarge && !rest.empty())
    return packWeights(weights, rest);

  others.append(rest);
  if (isLarge && !weights->use_empty()) {
    OpBuilder builder(weights);
    CoreBuilder b(builder, weights.getLoc());
    weights.replaceAllUsesWith(
        b.reshape(layout.unpack(b, packed), getShape(weights)));
  }
  holders.releaseIfUnused(weights);
}

/// Another program may have stored a table in panels that this one only looks
/// things up in, as it is or transposed.
void Packer::followEarlierChoice(ConstantOp weights) {
  for (bool isTransposed : {false, true}) {
    if (isTransposed && getRank(weights) != 2)
      return;
    Shape shape(getShape(weights));
    if (isTransposed)
      std::swap(shape[0], shape[1]);
    auto turn = [&](CoreBuilder &b, Value matrix) {
      return isTransposed ? b.transpose(matrix, {1, 0}) : matrix;
    };
    auto getMatrix = [&](CoreBuilder &b) { return turn(b, weights); };
    if (!choices.hasChoice([&](ArrayRef<int64_t> choice) {
          return PanelLayout::fromNumbers(choice).shape == shape;
        }))
      continue;
    std::optional<Shape> choice = choices.find(evaluateOn(weights, getMatrix));
    if (!choice)
      continue;
    PanelLayout layout = PanelLayout::fromNumbers(*choice);
    Value packed = pack(weights, layout, getMatrix);
    OpBuilder builder(weights);
    CoreBuilder b(builder, weights.getLoc());
    weights.replaceAllUsesWith(
        turn(b, b.reshape(layout.unpack(b, packed), shape)));
    return holders.releaseIfUnused(weights);
  }
}

void Packer::packAtRunTime(const Reader &reader) {
  PanelLayout layout = reader.layout;
  if (reader.shape.rows <= getMaxTileRows(layout.width, reader.shape, target))
    return;
  // An operand whose panels are too deep for the L2 cache is read in parts (see
  // TileMultiplier::countParts), and short rows keep each of those together.
  constexpr int64_t maxPanels = 4;
  if (reader.shape.depth * layout.width * getByteWidth(reader.shape.type) >
          target.getL2Bytes() &&
      reader.shape.columns <= maxPanels * layout.width &&
      isa<DotOp>(reader.use->getOwner()) &&
      !reader.use->get().getDefiningOp<TransposeOp>())
    return;
  layout.interleave = 1;
  Value rhs = reader.use->get();
  Operation *op = reader.use->getOwner();
  // Outside of a loop that does not change it.
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfterValue(rhs);
  CoreBuilder b(builder, op->getLoc());
  Value packed = layout.pack(b, rhs);
  builder.setInsertionPoint(op);
  reader.use->set(layout.unpack(b, packed));
  if (isa<DotOp>(op))
    repeatDepthMask(*reader.use, rhs);
}

void Packer::run() {
  SmallVector<ConstantOp> tables;
  function.walk([&](ConstantOp constant) {
    if (WeightsPath::to(constant) && !readersOf.contains(constant))
      tables.push_back(constant);
  });
  for (ConstantOp table : tables)
    followEarlierChoice(table);
  for (auto &[weights, readers] : readersOf)
    packWeights(weights, readers);
  for (const Reader &reader : others)
    packAtRunTime(reader);
}

void AssignLayouts::runOnOperation() {
  SmallVector<Operation *> contractions;
  getOperation().walk([&](Operation *op) {
    if (isContraction(op))
      contractions.push_back(op);
  });

  Packer packer(getOperation());
  for (Operation *op : contractions)
    packer.addProduct(op);
  packer.run();
  eraseDeadOps(getOperation());
}
